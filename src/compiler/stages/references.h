#pragma once

#include "compiler/stages/source_tree.h"

namespace dh::compiler {

/// A suggestion searches the pallet, so one renamed folder that breaks thousands of references gets only so many.
inline constexpr std::size_t max_suggestions = 100;
inline constexpr std::size_t max_suggestion_candidates = 2000;

/// What a reference names.
struct Resolved {
    /// A file of the pallet being built, or null.
    const SourceFile* file = nullptr;
    /// As packed.
    pallet::Barcode barcode;
    /// 'r', 'g', 'b', 'a' or 0.
    char channel = 0;

    /// As a packed definition writes it: a path from the pallet's root, or a barcode.
    [[nodiscard]] std::string text() const;
};

/// The one resolver, for every reference in every kind of file.
class References {
public:
    References(const pallet::Manifest& manifest, const SourceTree& tree, const pallet::Closure& dependencies)
        : manifest_(manifest), tree_(tree), dependencies_(dependencies) {}

    /// `from` is the file that wrote the reference, named from the pallet's folder.
    [[nodiscard]] Result<Resolved> resolve(std::string_view reference, pallet::Target target, std::string_view from);

private:
    [[nodiscard]] Result<Resolved> resolve_local(std::string_view written, pallet::Target target,
                                                 std::string_view folder);
    [[nodiscard]] Result<Resolved> resolve_foreign(std::string_view id, std::string_view written,
                                                   pallet::Target target);
    [[nodiscard]] std::string suggest_local(const std::string& path, pallet::Target target,
                                            std::string_view folder) const;

    const pallet::Manifest& manifest_;
    const SourceTree& tree_;
    const pallet::Closure& dependencies_;
    std::size_t misses_ = 0;
    /// Each dependency's paths by their folded form, made when a reference first needs it.
    std::map<std::string, std::unordered_map<std::string, std::string_view>, std::less<>> folded_paths_;
};

}  // namespace dh::compiler
