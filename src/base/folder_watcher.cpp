#include "base/folder_watcher.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace dh {

FolderWatcher::FolderWatcher() : descriptor_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

FolderWatcher::~FolderWatcher() {
    if (descriptor_ >= 0) close(descriptor_);
}

Result<> FolderWatcher::watch(const fs::path& folder, bool deep) {
    std::vector<int> visited;
    return watch(folder, deep, visited);
}

Result<> FolderWatcher::watch(const fs::path& folder, bool deep, std::vector<int>& visited) {
    constexpr unsigned changes =
        IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
    const int handle = inotify_add_watch(descriptor_, folder.c_str(), changes | IN_ONLYDIR);
    if (handle < 0 && (errno == ENOSPC || errno == EBADF)) {
        return error("watchLimit", "the system will not watch \"{}\"", folder.string())
            .with_remedy("raise fs.inotify.max_user_watches and fs.inotify.max_user_instances");
    }
    // A folder has one handle however it is reached, which stops a circle of links.
    if (handle < 0 || !deep || std::ranges::count(visited, handle) > 0) return {};
    visited.push_back(handle);
    std::error_code ignored;
    for (fs::directory_iterator item(folder, ignored), end; item != end; item.increment(ignored)) {
        if (item->is_directory(ignored) && !item->path().filename().native().starts_with('.')) {
            DH_TRY(watch(item->path(), deep, visited));
        }
    }
    return {};
}

bool FolderWatcher::wait(std::chrono::milliseconds timeout) {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + timeout;
    bool changed = false;
    for (pollfd ready{descriptor_, POLLIN, 0}; !changed && poll(&ready, 1, static_cast<int>(timeout.count())) > 0;) {
        std::array<std::byte, 16384> buffer{};
        for (ssize_t size = 0; (size = read(descriptor_, buffer.data(), buffer.size())) > 0;) {
            ByteReader events(ByteView(buffer).first(static_cast<std::size_t>(size)));
            while (events.remaining() > 0 && events.ok()) {
                std::ignore = events.get_bytes(offsetof(inotify_event, len));
                if (!events.get_text().starts_with('.')) changed = true;
            }
        }
        timeout = std::max(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()),
                           std::chrono::milliseconds(0));
    }
    return changed;
}

}  // namespace dh
