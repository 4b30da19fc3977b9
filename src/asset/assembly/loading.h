#pragma once

#include <functional>
#include <map>
#include <set>

#include "asset/load.h"

namespace dh::asset::assembly {

/// A checked definition with its chain folded in, and the steps that one walk over it takes.
struct Definition {
    std::shared_ptr<const Json> json;
    std::uint64_t steps = 0;
};

/// The steps that copying or walking a value, or a name, takes.
[[nodiscard]] std::uint64_t steps_of(const Json& value);
[[nodiscard]] inline std::uint64_t steps_of_name(std::string_view name) {
    return 1 + name.size() / 32;
}

/// One load in progress: its limits, the definitions it has read, and what has gone wrong. The first failure sticks,
/// and `spend` is false from then on, so a loop that spends as it goes ends promptly and needs no other check.
class Loading {
public:
    Loading(const Content& source, const LoadLimits& allowed, Diagnostics& problems)
        : content(source), limits(allowed), problems_(problems) {}

    [[nodiscard]] bool ok() const { return !failure_; }
    [[nodiscard]] Result<> status() const;
    void fail(Diagnostic cause);
    /// Fails the load, with the value and the limit, unless `value` is within it.
    bool within(std::uint64_t value, std::uint64_t limit, const char* code, std::string_view what);
    bool spend(std::uint64_t steps);
    /// Counts an entry that is about to be read against the limit on decoded bytes.
    bool reserve(const pallet::Barcode& entry);

    /// Repeats are dropped.
    void report(Diagnostic problem);
    /// Reports with the nearest of `candidates` to `name`, which is called only for the first few such problems.
    void report_unknown(Diagnostic problem, std::string_view name,
                        const std::function<std::vector<std::string>()>& candidates);
    /// For something that could not be read: a warning if it does not exist, and else the load's failure.
    void report_unread(Diagnostic cause, Origin named_at);

    /// One level of a definition, read once. It lives as long as this does.
    [[nodiscard]] Result<const Definition*> level(const pallet::Barcode& barcode);
    /// A definition with its chain folded in, once.
    [[nodiscard]] Result<Definition> folded(const pallet::Barcode& barcode);
    /// The same for a reference that must have `extension`. Null, and reported, if it cannot be had.
    [[nodiscard]] std::shared_ptr<const Json> follow(const Json& reference, std::string_view extension);

    const Content& content;
    const LoadLimits limits;

private:
    Diagnostics& problems_;
    std::optional<Diagnostic> failure_;
    std::uint64_t steps_ = 0;
    std::uint64_t decoded_bytes_ = 0;
    std::size_t suggestions_ = 0;
    std::set<std::string> reported_;
    std::map<pallet::Barcode, Definition> levels_;
    std::map<pallet::Barcode, Result<Definition>> folded_;
};

}  // namespace dh::asset::assembly
