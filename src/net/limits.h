#pragma once

namespace dh::net {

/// Raises this process's limit on open files as far as it may: each connection and each pallet on offer takes one.
void allow_many_open_files();

}  // namespace dh::net
