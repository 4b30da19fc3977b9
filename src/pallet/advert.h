#pragma once

#include "pallet/closure.h"

namespace dh::pallet {

/// What a machine says of a pallet that it can send. The receiver checks each field against the header.
struct Advert {
    std::string id;
    Hash fingerprint;
    /// Of the whole file.
    std::uint64_t size = 0;

    auto operator<=>(const Advert&) const = default;
};

[[nodiscard]] Advert advert_of(const Pallet& pallet);
/// Dependencies first, without `core`.
[[nodiscard]] std::vector<Advert> adverts_of(const Closure& closure);

}  // namespace dh::pallet
