#pragma once

#include <functional>

#include "base/hash.h"
#include "base/result.h"

namespace dh::transfer {

/// Bytes of a pallet's file.
struct Range {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// A way to read another machine's pallets. A call blocks, so it belongs on a worker thread.
class Pipe {
public:
    using Sink = std::function<Result<>(ByteView)>;

    virtual ~Pipe() = default;

    /// Gives `sink` exactly the bytes of the ranges, in order, in pieces of any size, and stops at its first error.
    /// Fails with `notOffered`, `cancelled`, or one of the passing faults `transferStalled` and `transferBroken`.
    [[nodiscard]] virtual Result<> read(const Hash& fingerprint, std::span<const Range> ranges, const Sink& sink) = 0;
};

/// Whether trying again later may succeed.
[[nodiscard]] inline bool is_passing(const Diagnostic& fault) {
    return fault.code == "transferStalled" || fault.code == "transferBroken";
}

[[nodiscard]] inline Diagnostic cancelled() {
    return error("cancelled", "the transfer is no longer wanted");
}

[[nodiscard]] inline Diagnostic not_offered() {
    return error("notOffered", "the sender does not offer that content");
}

}  // namespace dh::transfer
