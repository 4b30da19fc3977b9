#include "base/workers.h"

#include "base/log.h"

namespace dh {

WorkerPool::~WorkerPool() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::submit(Task task) {
    const std::scoped_lock lock(mutex_);
    if (stopping_) return;
    queue_.push_back(std::move(task));
    if (queue_.size() > idle_ && threads_.size() < max_threads_) threads_.emplace_back([this] { work(); });
    wake_.notify_one();
}

void WorkerPool::work() {
    while (true) {
        Task task;
        {
            std::unique_lock lock(mutex_);
            ++idle_;
            wake_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
            --idle_;
            if (stopping_) return;
            task = std::move(queue_.front());
            queue_.pop_front();
        }
        const Result<> done = isolated([&]() -> Result<> {
            task();
            return {};
        });
        if (!done) log_diagnostic(done.error());
    }
}

void Mailbox::post(Task task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
}

void Mailbox::deliver() {
    std::vector<Task> tasks;
    {
        const std::scoped_lock lock(mutex_);
        tasks.swap(tasks_);
    }
    for (Task& task : tasks) task();
}

}  // namespace dh
