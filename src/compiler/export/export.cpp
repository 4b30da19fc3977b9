#include "compiler/export/export.h"

#include <algorithm>

#include "base/text.h"
#include "compiler/export/exported.h"
#include "cook/gltf.h"

namespace dh::compiler {
namespace exporting {
namespace {

void write_copyright(const asset::License& license, Json& gltf) {
    std::vector<std::string> pieces{joined(license.authors, ", "), license.name, license.url};
    std::erase(pieces, "");
    if (!pieces.empty()) gltf.edit("asset").set("copyright", joined(pieces, "; "));
}

void warn_of_losses(const asset::Object& object, ExportFormat format, Diagnostics& warnings) {
    if (!object.toggles.empty()) {
        std::vector<std::string> names;
        names.reserve(object.toggles.size());
        for (const asset::Toggle& toggle : object.toggles) names.push_back(toggle.name);
        warnings.push_back(warning("notExported", "the file has no toggles, so these are fixed at their defaults: {}",
                                   joined(names, ", "))
                               .with_remedy("for another look, export a child that changes their \"default\""));
    }
    if (format == ExportFormat::glb && object.is_avatar()) {
        warnings.push_back(
            note("notExported", "a GLB has no place for the humanoid map, expressions, gaze or license terms")
                .with_remedy("export a .vrm to keep them"));
    }
}

Result<Bytes> write(Exported& exported, ExportFormat format) {
    const bool vrm = format == ExportFormat::vrm;
    DH_TRY(add_geometry(exported));
    add_spring_tips(exported);
    if (vrm) {
        DH_TRY(make_humanoid(exported));
        DH_TRY(add_thumbnail(exported));
    }
    exported.written = cook::tidy(exported.scene);
    warn_of_losses(exported.object, format, exported.warnings);
    return cook::write_glb(exported.scene, [&](Json& gltf) {
        write_copyright(exported.object.license, gltf);
        mark_plain_images(exported, gltf);
        write_springs(exported, gltf);
        write_constraints(exported, gltf);
        if (vrm) write_vrm(exported, gltf);
    });
}

}  // namespace

Json& add_extension(Json& gltf, Json& holder, std::string_view name) {
    holder.edit("extensions").set(name, Json::object({{"specVersion", "1.0"}}));
    if (std::ranges::count(gltf["extensionsUsed"].items(), Json(name)) == 0) gltf.edit("extensionsUsed").push(name);
    return holder.edit("extensions").edit(name);
}

}  // namespace exporting

Result<Bytes> export_object(const asset::Content& content, const asset::Object& object, ExportFormat format,
                            Diagnostics& warnings) {
    exporting::Exported exported{content, object, warnings};
    return exporting::write(exported, format);
}

}  // namespace dh::compiler
