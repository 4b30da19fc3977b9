#include "compiler/platforms.h"

#include <array>

#include "base/text.h"
#include "pallet/barcode.h"

namespace dh::compiler {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> aliases{{
    {"unity", "com.unity.unity"},
    {"vrchat", "com.vrchat.vrchat"},
    {"resonite", "com.yellowdogman.resonite"},
    {"bonelab", "com.stresslevelzero.bonelab"},
    {"minecraft", "com.mojang.minecraft"},
}};

}  // namespace

std::vector<std::string> platform_aliases() {
    std::vector<std::string> names;
    for (const auto& [alias, id] : aliases) names.emplace_back(alias);
    return names;
}

Result<std::string> platform_id(std::string_view name) {
    std::string lower = lower_ascii(name);
    for (const auto& [alias, id] : aliases) {
        if (lower == alias) return std::string(id);
    }
    if (lower != pallet::core_id && pallet::check_id(lower)) return lower;
    const std::string near = did_you_mean(name, platform_aliases());
    return error("unknownPlatform", "\"{}\" is not a platform", name)
        .with_remedy(near.empty() ? fmt::format("use a reverse-DNS ID or one of: {}", joined(platform_aliases(), ", "))
                                  : near);
}

}  // namespace dh::compiler
