#pragma once

// Each benchmark times the product beside a baseline in the same run, and reports the two against a target.

#include <functional>

#include "support/process.h"

namespace dh::bench {

/// Registers a benchmark; declare one at namespace scope. Throwing from `run` fails it.
struct Benchmark {
    Benchmark(const char* name, void (*run)());
};

/// Thrown when something that a benchmark needs is absent.
struct Skipped {
    std::string reason;
};

[[nodiscard]] double seconds_of(const std::function<void()>& work);
[[nodiscard]] double median(std::vector<double> values);
/// The median of `runs` samples.
[[nodiscard]] double median_of(int runs, const std::function<double()>& sample);

/// Throws with the output unless the status is 0.
test::Outcome succeeded(test::Outcome outcome);
/// Skips the benchmark where there is no corpus.
[[nodiscard]] fs::path corpus();
/// Runs a peer script ("load.mjs") under Node; skips the benchmark where the peers are absent.
test::Outcome run_peer(std::string_view script, const std::vector<std::string>& arguments);

void report(std::string_view what, std::string_view figures);
/// These print the value beside its target, and count a miss.
void expect_at_least(std::string_view what, std::string_view figures, double value, double target);
void expect_at_most(std::string_view what, std::string_view figures, double value, double target);

}  // namespace dh::bench
