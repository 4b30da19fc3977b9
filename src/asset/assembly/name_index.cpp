#include "asset/assembly/name_index.h"

#include <algorithm>
#include <tuple>

namespace dh::asset::assembly {
namespace {

bool before(const NameIndex::Entry& a, const NameIndex::Entry& b) {
    return std::tie(a.name, a.owner, a.item) < std::tie(b.name, b.owner, b.item);
}

}  // namespace

void NameIndex::sort() {
    std::sort(entries_.begin(), entries_.end(), before);
}

std::span<const NameIndex::Entry> NameIndex::find(std::string_view name, IndexRange owners) const {
    const auto first = std::lower_bound(entries_.begin(), entries_.end(), Entry{name, owners.first}, before);
    return {first, std::lower_bound(first, entries_.end(), Entry{name, owners.first + owners.count}, before)};
}

std::vector<std::string> NameIndex::names(IndexRange owners) const {
    constexpr std::size_t most = 4096;
    std::vector<std::string> names;
    for (const Entry& entry : entries_) {
        if (entry.owner - owners.first >= owners.count || (!names.empty() && names.back() == entry.name)) continue;
        names.emplace_back(entry.name);
        if (names.size() == most) break;
    }
    return names;
}

}  // namespace dh::asset::assembly
