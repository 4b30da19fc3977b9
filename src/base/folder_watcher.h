#pragma once

#include <chrono>

#include "base/file.h"

namespace dh {

/// Tells when something in a set of folders changes. Names that start with a dot are ignored.
class FolderWatcher {
public:
    FolderWatcher();
    FolderWatcher(const FolderWatcher&) = delete;
    FolderWatcher& operator=(const FolderWatcher&) = delete;
    ~FolderWatcher();

    /// Watches a folder, if it exists, and with `deep` those now under it. Call it again to take in new ones.
    [[nodiscard]] Result<> watch(const fs::path& folder, bool deep);
    /// Whether anything has changed since the last call, waiting up to `timeout` for it to.
    [[nodiscard]] bool wait(std::chrono::milliseconds timeout);

private:
    [[nodiscard]] Result<> watch(const fs::path& folder, bool deep, std::vector<int>& visited);

    int descriptor_;
};

}  // namespace dh
