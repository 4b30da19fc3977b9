#pragma once

#include <array>
#include <compare>

#include "base/result.h"

namespace dh::pallet {

/// A semantic version: "1.2.3", "2.0.0-beta.1". Anything after a `+` is ignored.
struct Version {
    std::array<std::uint32_t, 3> numbers{};
    std::string prerelease;

    [[nodiscard]] static Result<Version> parse(std::string_view text);
    std::strong_ordering operator<=>(const Version& other) const;
    bool operator==(const Version&) const = default;
};

/// Versions that a dependency may have, as npm spells them: `^1.2.0`, `~1.2`, `>=1.0.0 <2.0.0`, `1.2.3`, `1.x`, `*`,
/// and alternatives joined by `||`. A prerelease is in any range that its place in the order puts it in.
class VersionRange {
public:
    [[nodiscard]] static Result<VersionRange> parse(std::string_view text);
    [[nodiscard]] bool allows(const Version& version) const;

private:
    struct Bound {
        Version version;
        bool upper = false;
        bool inclusive = false;
    };

    [[nodiscard]] static bool add_term(std::vector<Bound>& bounds, std::string_view sign, std::string_view text);

    std::vector<std::vector<Bound>> alternatives_;
};

/// False too if either does not parse.
[[nodiscard]] bool version_satisfies(std::string_view version, std::string_view range);

}  // namespace dh::pallet
