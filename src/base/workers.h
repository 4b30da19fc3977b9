#pragma once

// For work that waits (disk, network) and must stay off a tick or a frame. Work that only computes belongs to jobs.h.

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/result.h"

namespace dh {

using Task = std::move_only_function<void()>;

/// Runs tasks in order of arrival, on threads that it starts as they are needed.
class WorkerPool {
public:
    explicit WorkerPool(std::size_t max_threads) : max_threads_(max_threads) {}
    /// Drops the tasks that have not started, and waits for the rest.
    ~WorkerPool();

    /// From any thread. An exception that leaves a task is logged.
    void submit(Task task);

private:
    void work();

    std::size_t max_threads_;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<Task> queue_;
    std::size_t idle_ = 0;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

/// How workers answer the thread that owns the state.
class Mailbox {
public:
    /// From any thread.
    void post(Task task);
    /// Runs what has been posted, on the owner's thread.
    void deliver();

private:
    std::mutex mutex_;
    std::vector<Task> tasks_;
};

/// The `Result` that `work` returns, or its exception as an error.
template <class Work>
[[nodiscard]] auto isolated(const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::exception& fault) {
        return error("internalFault", "an internal fault: {}", fault.what());
    }
}

}  // namespace dh
