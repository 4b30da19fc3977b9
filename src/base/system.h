#pragma once

#include "base/file.h"

namespace dh {

/// Nothing if unset or empty.
[[nodiscard]] std::optional<std::string> environment(const char* name);

/// Where a user's identity, preferences and stores live: `flag`, else $DH_HOME, else the platform's data folder.
[[nodiscard]] fs::path find_home(const fs::path& flag);
[[nodiscard]] fs::path documents_folder();

/// The width in columns of the terminal on standard error; nothing if that is not a terminal.
[[nodiscard]] std::optional<unsigned> terminal_width();

/// From now on SIGINT and SIGTERM set `stop_requested` and do not kill; a second one kills. SIGPIPE is ignored.
void catch_stop_signals();
[[nodiscard]] bool stop_requested();
/// Undoes `catch_stop_signals`, and forgets any request.
void release_stop_signals();

/// Call before opening anything. A standard stream that was closed at launch leaves its number to the next socket or
/// file, which would then be read as console lines or written to as the log.
void fill_closed_standard_streams();

/// Readies a large buffer that is about to be filled, at a fraction of the cost of faulting its pages in one by one.
void prepare_to_fill(std::span<std::byte> buffer);

/// Takes the most open files that the system allows: each open pallet and each connection is one.
void raise_open_file_limit();

}  // namespace dh
