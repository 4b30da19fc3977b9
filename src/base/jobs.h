#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>

namespace dh {

[[nodiscard]] std::size_t core_count();

/// Starts the threads now, rather than in the middle of the first work that is given to them.
void start_workers();

/// Calls `body` for each index below `count`, on all cores, and waits. Calls may nest.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs the tasks side by side, and waits.
void parallel_run(std::initializer_list<std::function<void()>> tasks);

/// Takes items 0..count through `prepare` on any core, then through each of `ordered` in item order. At most `window`
/// items are under way, so `index % window` may name a buffer.
void run_pipeline(std::size_t count, std::size_t window, const std::function<void(std::size_t)>& prepare,
                  std::initializer_list<std::function<void(std::size_t)>> ordered);

}  // namespace dh
