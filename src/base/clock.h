#pragma once

namespace dh {

/// Seconds from some fixed moment; never goes back.
[[nodiscard]] double steady_seconds();
/// The CPU time that the calling thread has used.
[[nodiscard]] double thread_cpu_seconds();
void sleep_seconds(double seconds);

}  // namespace dh
