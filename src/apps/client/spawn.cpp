#include "apps/client/spawn.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "apps/common/core.h"
#include "asset/load.h"
#include "base/log.h"
#include "game/movement.h"
#include "ui/graphics.h"
#include "ui/photo.h"

namespace dh::apps {
namespace {

constexpr int most_copies = 10'000;

/// An asset, loaded and set out.
struct Exhibit {
    std::shared_ptr<const asset::Object> object;
    asset::Look look;
    float scale = 1;
    /// The first is in the front row.
    std::vector<render::Subject> copies;
};

/// In rows that run away from the camera, each shifted so that it looks between the shoulders of the one before.
std::vector<render::Subject> set_out(const Bounds& bounds, float scale, int count) {
    const Vec3 size = bounds.size() * scale;
    const Vec2 spacing = 1.15F * glm::max(Vec2(size.x, size.z), Vec2(0.3F, 0.8F) * size.y);
    const int columns = std::min(count, std::max(4, int(std::ceil(std::sqrt(count)))));
    std::vector<render::Subject> copies;
    for (int index = 0; index < count; ++index) {
        const int row = index / columns;
        const Vec2 place = spacing * Vec2(index % columns + 0.5 * (row % 2), -row);
        copies.push_back({bounds, render::placement(Vec3(place.x, 0, place.y), 0, scale)});
    }
    return copies;
}

Result<Exhibit> load_exhibit(const Program& program, const SpawnFlags& flags, Diagnostics& problems) {
    const pallet::Barcode barcode = DH_TRY(pallet::Barcode::parse(flags.barcodes.front()));
    const pallet::Workspace workspace = DH_TRY(program.workspace());
    const asset::Content content(DH_TRY(workspace.open_closure(barcode.pallet, core_pallet(), problems)));

    Exhibit exhibit;
    exhibit.object = std::make_shared<asset::Object>(DH_TRY(asset::load_object(content, barcode, problems)));
    if (pallet::extension_of(barcode.path) == ".dh-map") {
        exhibit.look = asset::read_look(DH_TRY(asset::fold_map_look(content, barcode)));
    }
    exhibit.scale = game::fit_of(exhibit.object->eye_height) * float(flags.scale);
    exhibit.copies = set_out(asset::measure_bounds(*exhibit.object), exhibit.scale, flags.count);
    return exhibit;
}

/// A square across the eyes that is large enough for the head, be that a doll's or a giant's.
Bounds face_of(const asset::Object& object, const Bounds& whole) {
    const float eyes = object.eye_height > 0 ? object.eye_height : asset::measure_eye_height(object);
    const std::uint32_t head_node = object.bones[std::size_t(asset::Bone::head)];
    const Vec3 head = head_node == asset::none ? Vec3(whole.center().x, eyes, whole.center().z)
                                               : Vec3(asset::rest_pose(object)[head_node][3]);
    const float reach = std::clamp(1.2F * std::max(whole.max.y - eyes, eyes - head.y), 0.1F * eyes, 0.6F * eyes);
    const Vec3 middle(head.x, eyes, head.z + 0.5F * reach);
    return {middle - Vec3(reach, reach, 0), middle + Vec3(reach, reach, 0)};
}

/// An avatar is met face to face. Anything else is seen from a little to the side, as far as it has depth to show.
float yaw_to_show(const asset::Object& object, Vec3 size) {
    if (object.eye_height > 0) return 0;
    return glm::radians(30.0F) * size.z / std::max({size.x, size.y, size.z, 1e-9F});
}

Result<> photograph(const Exhibit& exhibit, bool face, const Picture& picture) {
    ui::Graphics graphics = DH_TRY(ui::Graphics::open(ui::Window::Kind::offscreen));
    const auto on_gpu = graphics.uploader.request(exhibit.object);
    graphics.uploader.upload_all();

    render::Scene scene{.look = exhibit.look};
    for (const render::Subject& copy : exhibit.copies) scene.instances.push_back({on_gpu.get(), copy.root});
    const auto& [bounds, root] = exhibit.copies.front();
    const float aspect = picture.size.aspect();
    if (face && !bounds.empty()) {
        const render::Subject head{face_of(*exhibit.object, bounds), root};
        scene.shadowed = bounds.transformed(root);
        ui::compose_photo(scene, std::span(&head, 1), 0, aspect);
    } else {
        ui::compose_photo(scene, exhibit.copies, yaw_to_show(*exhibit.object, bounds.size()), aspect);
    }

    if (exhibit.object->eye_height > 0 || bounds.empty()) {
        scene.floor = 0;
    } else {
        // Just under it, or the floor would flicker through whatever lies flat.
        scene.floor = exhibit.scale * (bounds.min.y - 0.004F * glm::length(bounds.size()));
    }
    return graphics.save_picture(scene, picture.size, picture.file);
}

}  // namespace

void SpawnFlags::declare(Command command) {
    command.option("--spawn", barcodes, "With --render or --headless, show this avatar, object or map and no world")
        .choice("--spawnView", view, {"body", "face"}, "With --spawn, what the picture frames")
        .option("--count", count, 1, most_copies, "With --spawn, how many copies")
        .option("--spawnScale", scale, 0.001, 1000, "With --spawn, a multiplier of its size");
}

Result<> run_spawn(const Program& program, const SpawnFlags& flags, const std::optional<Picture>& picture) {
    Diagnostics problems;
    const Result<Exhibit> loaded = load_exhibit(program, flags, problems);
    for (const Diagnostic& problem : problems) log_diagnostic(problem);
    if (!loaded) return std::unexpected(loaded.error());

    if (picture) DH_TRY(photograph(*loaded, flags.view == "face", *picture));
    print_json(Json::object({{"barcode", flags.barcodes.front()}, {"count", flags.count}, {"scale", loaded->scale}}));
    return {};
}

}  // namespace dh::apps
