#include "asset/schema_parts.h"

namespace dh::asset::schema {
namespace {

using namespace pallet::types;

// A bare color is short for the record, so that either spelling folds over the other.
void spell_out_colors(Json& look, Diagnostics& /*problems*/) {
    const auto expand = [&](std::string_view key, std::initializer_list<std::string_view> parts) {
        const Json color = look[key];
        if (color.is_null() || color.is_object()) return;
        for (const std::string_view part : parts) look.edit(key).set(part, color);
    };
    expand("ambient", {"color"});
    expand("sky", {"zenith", "horizon"});
    expand("fog", {"color"});
}

std::vector<Field> look_fields() {
    const TypePtr strength = number(0, 1000);
    const TypePtr sun = record("sun", "The one direct light.",
                               {{"direction", vector(3), "The way its light travels."},
                                {"color", color(), "Its color."},
                                {"intensity", strength, "At 1, white that faces it shows as white."}});
    const TypePtr ambient =
        record("ambient", "Light from all around.",
               {{"color", color(), "Its color."}, {"intensity", strength, "Multiplies the color."}});
    const TypePtr sky =
        record("sky", "The backdrop.", {{"zenith", color(), "Overhead."}, {"horizon", color(), "At eye level."}});
    const TypePtr fog =
        record("fog", "Haze with distance.",
               {{"color", color(), "Default: the horizon's."}, {"density", number(0, 10), "Per meter."}});
    return {
        {"sun", sun, "The direct light."},
        {"ambient", either(color(), ambient), "The indirect light."},
        {"sky", either(color(), sky), "The backdrop."},
        {"fog", either(color(), fog), "The haze."},
        {"exposure", strength, "Multiplies all light. Default 1."},
    };
}

void require_source(Json& entity, Diagnostics& problems) {
    if (entity["type"].text() == "object" && entity["source"].is_null() && !has_errors(problems)) {
        problems.push_back(error("missingKey", "this object entity has no \"source\"").at(entity.origin));
    }
}

}  // namespace

const Type& look() {
    static const TypePtr type = definition("dh.look", "Light and air. Built in: `day`, `dusk`, `night` and `studio`.",
                                           Target::look, look_fields(), spell_out_colors);
    return *type;
}

const Type& map() {
    static const TypePtr type = [] {
        const TypePtr entity = record("entity", "Something placed in a map.",
                                      {
                                          {.key = "type",
                                           .type = choice({"spawnPoint", "object", "camera"}),
                                           .help = "What it is.",
                                           .required = true},
                                          {"name", text(), "For your own use."},
                                          {"source", reference(Target::object_or_model), "What an `object` is."},
                                          {"position", vector(3), "In the map's frame."},
                                          {"rotation", angles(), "Degrees about Z, then X, then Y."},
                                          {"scale", scale(), "Of an `object`."},
                                      },
                                      require_source);
        return definition(
            "dh.map", "A place.", Target::map,
            {
                {"geometry", reference(Target::model), "The ground and walls."},
                {"materials", pallet::types::map(reference(Target::material)), "The geometry's materials, by slot."},
                {"look", reference(Target::look), "Laid over the manifest's look."},
                {"render", record("render", "The keys of a `.dh-look`.", look_fields(), spell_out_colors),
                 "Laid over `look`."},
                {"entities", list(entity), "Replaces an inherited list."},
                {"license", license(), "Who may pass it on."},
            });
    }();
    return *type;
}

}  // namespace dh::asset::schema
