#pragma once

#include "asset/model.h"

namespace dh::asset::assembly {

/// Finds things by name within a range of owners. Sorted rather than hashed, so that no choice of names slows it.
class NameIndex {
public:
    struct Entry {
        std::string_view name;
        std::uint32_t owner = 0;
        std::uint32_t item = 0;
    };

    /// `name` must outlive the index.
    void add(std::string_view name, std::uint32_t owner, std::uint32_t item = 0) {
        entries_.push_back({name, owner, item});
    }
    /// Call between the last `add` and the first `find`.
    void sort();

    [[nodiscard]] std::span<const Entry> find(std::string_view name, IndexRange owners) const;
    /// Distinct, and no more than are worth suggesting from.
    [[nodiscard]] std::vector<std::string> names(IndexRange owners) const;

private:
    std::vector<Entry> entries_;
};

}  // namespace dh::asset::assembly
