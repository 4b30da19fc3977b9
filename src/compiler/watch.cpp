#include "compiler/watch.h"

#include "base/folder_watcher.h"

namespace dh::compiler {

Result<> watch(pallet::Workspace workspace, const WatchHost& host) {
    using std::chrono::milliseconds;
    FolderWatcher watcher;
    for (bool config_is_sound = true; !host.should_stop();) {
        // Watching starts before the build, so that a save during it is not missed.
        DH_TRY(watcher.watch(workspace.root, false));
        DH_TRY(watcher.watch(workspace.sources(), true));
        DH_TRY(watcher.watch(workspace.pallets(), false));
        if (config_is_sound) host.rebuild(workspace);

        while (!host.should_stop() && !watcher.wait(milliseconds(250))) {
        }
        while (!host.should_stop() && watcher.wait(milliseconds(workspace.config.watch_debounce_ms))) {
        }
        const std::optional<pallet::Workspace> reopened = host.reopen();
        config_is_sound = reopened.has_value();
        workspace = reopened.value_or(workspace);
    }
    return {};
}

}  // namespace dh::compiler
