#pragma once

#include "base/json.h"
#include "pallet/barcode.h"

namespace dh::asset {

/// The strictest terms among an object, what it inherits and what it adds.
struct License {
    /// These three are the object's own; for a bare list of records, those of the first thing it adds.
    std::string name;
    std::string url;
    Json terms;
    /// The `license` of each definition that has one, unfolded.
    std::vector<Json> stated;
    /// Of everything, the object's own first.
    std::vector<std::string> authors;
    bool author_only = false;
    /// The definitions that say `"redistribute": false`.
    std::vector<pallet::Barcode> withheld_by;

    [[nodiscard]] bool redistribute() const { return withheld_by.empty(); }
};

/// Whether one level of a definition forbids passing it on.
[[nodiscard]] inline bool forbids_redistribution(const Json& definition) {
    return !definition["license"]["redistribute"].boolean(true);
}

}  // namespace dh::asset
