#include "base/jobs.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace dh {

std::size_t core_count() {
    return static_cast<std::size_t>(tbb::info::default_concurrency());
}

void start_workers() {
    std::atomic<std::size_t> arrived = 0;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
    parallel_for(core_count(), [&](std::size_t) {
        for (++arrived; arrived < core_count() && std::chrono::steady_clock::now() < deadline;)
            std::this_thread::yield();
    });
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count == 1) body(0);
    if (count <= 1) return;
    // Isolated, a waiting thread takes up no outer task, which might want a lock that this thread holds.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
}

void parallel_run(std::initializer_list<std::function<void()>> tasks) {
    parallel_for(tasks.size(), [&](std::size_t index) { tasks.begin()[index](); });
}

void run_pipeline(std::size_t count, std::size_t window, const std::function<void(std::size_t)>& prepare,
                  std::initializer_list<std::function<void(std::size_t)>> ordered) {
    const auto stage = [](tbb::filter_mode mode, const std::function<void(std::size_t)>& work) {
        return tbb::make_filter<std::size_t, std::size_t>(mode, [&work](std::size_t index) {
            work(index);
            return index;
        });
    };
    std::size_t next = 0;
    auto stages = tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order,
                                                      [&](tbb::flow_control& control) {
                                                          if (next == count) control.stop();
                                                          return next++;
                                                      }) &
                  stage(tbb::filter_mode::parallel, prepare);
    for (const auto& work : ordered) stages = stages & stage(tbb::filter_mode::serial_in_order, work);
    // Items leave in order, so those under way are always consecutive.
    const auto leave = tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, [](std::size_t) {});
    tbb::this_task_arena::isolate([&] { tbb::parallel_pipeline(window, stages & leave); });
}

}  // namespace dh
