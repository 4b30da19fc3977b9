#include "asset/look.h"

#include "asset/material.h"

namespace dh::asset {

Result<Json> fold_map_look(const Content& content, const pallet::Barcode& map) {
    const Json definition = DH_TRY(load_definition(content, map));
    const pallet::Pallet* owner = content.closure().find(map.pallet);
    const std::string house = owner != nullptr ? owner->header().manifest.look : "";
    Json look = Json::object();
    for (const std::string_view name : {std::string_view(house), definition["look"].text()}) {
        if (name.empty()) continue;
        Result<Json> layer = load_definition(content, DH_TRY(pallet::Barcode::parse(name)));
        // Opening the closure has named the missing pallet, and the map is still worth seeing.
        if (!layer && layer.error().code == "missingPallet") continue;
        look = fold(std::move(look), DH_TRY(std::move(layer)));
    }
    if (definition["render"].is_object()) look = fold(std::move(look), definition["render"]);
    for (const std::string_view key : {"name", "description", "inherits"}) look.erase(key);
    return without_nulls(std::move(look));
}

Look read_look(const Json& definition) {
    Look look;
    const auto read = [](const Json& color, Vec3& value) { value = read_color(color, Vec4(value, 1)); };
    const Vec3 direction = to_vec3(definition["sun"]["direction"]);
    if (glm::length(direction) > 1e-6F) look.sun_direction = glm::normalize(direction);
    read(definition["sun"]["color"], look.sun_color);
    look.sun_intensity = definition["sun"]["intensity"].real(look.sun_intensity);
    read(definition["ambient"]["color"], look.ambient);
    look.ambient *= definition["ambient"]["intensity"].real(1);
    read(definition["sky"]["zenith"], look.sky_zenith);
    read(definition["sky"]["horizon"], look.sky_horizon);
    look.fog_color = look.sky_horizon;
    read(definition["fog"]["color"], look.fog_color);
    look.fog_density = definition["fog"]["density"].real(look.fog_density);
    look.exposure = definition["exposure"].real(look.exposure);
    return look;
}

}  // namespace dh::asset
