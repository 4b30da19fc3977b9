// An object's stand-in, from definitions and `.dh-proxy` files alone.

#include <glm/matrix.hpp>

#include "asset/assembly/draft.h"

namespace dh::asset {
namespace {

using assembly::Loading;
using assembly::Plan;
using pallet::Barcode;

/// Both counts of a stand-in are 16 bits, so no sound one is larger.
constexpr std::uint64_t max_stand_in_size = stand_in_header_size + 65535 * (8 + 6);
/// Vertices and indices. Past this a part adds only its bounds, since a stand-in is drawn before cost is checked.
constexpr std::size_t max_joined_size = 400'000;

Result<Bytes> read_proxy(const Content& content, const Barcode& model) {
    const Barcode entry = content.locate(stand_in_of(model));
    const std::uint64_t size = content.size_of(entry).value_or(0);
    if (size > max_stand_in_size) {
        return error("tooLarge", "{} takes {} bytes, and the limit is {}", entry.text(), size, max_stand_in_size);
    }
    return content.read(entry);
}

/// For each of the plan's models; empty where there is none to be had.
Result<std::vector<StandIn>> read_stand_ins(Loading& loading, const Plan& plan) {
    std::vector<StandIn> stand_ins;
    for (const assembly::PlannedModel& model : plan.models) {
        Result<Bytes> bytes = read_proxy(loading.content, model.file);
        if (!bytes && bytes.error().code == "notHereYet") return std::move(bytes.error());
        loading.spend(bytes ? bytes->size() / 16 : 0);
        DH_TRY(loading.status());
        Result<StandIn> stand_in = bytes ? read_stand_in(*bytes) : std::unexpected(bytes.error());
        if (!stand_in && model.file.text() != (*plan.definition)["geometry"].text()) {
            loading.report(std::move(stand_in.error()).in_file(model.file.text()).as(Severity::warning));
        }
        stand_ins.push_back(std::move(stand_in).value_or(StandIn{}));
    }
    return stand_ins;
}

Mat4 to_matrix(const Json& numbers) {
    Mat4 matrix(1);
    for (std::size_t index = 0; index < 16; ++index) matrix[int(index / 4)][int(index % 4)] = numbers[index].real();
    return matrix;
}

/// Where each part stands; nothing for one that does not show.
std::vector<std::optional<Mat4>> place_parts(Loading& loading, const Plan& plan) {
    std::map<std::string_view, const Json*> measured;
    for (const JsonMember& member : (*plan.definition)["measuredPlacements"].members()) {
        if (member.value.items().size() == 16) measured.emplace(member.key, &member.value);
    }
    std::set<std::string_view> toggled_off;
    std::set<std::string_view> toggled_on;
    for (const JsonMember& toggle : (*plan.definition)["toggles"].members()) {
        const bool on = toggle.value["default"].boolean();
        for (const Json& name : toggle.value[on ? "hide" : "show"].items()) toggled_off.insert(name.text());
        for (const Json& name : toggle.value["show"].items()) toggled_on.insert(name.text());
    }

    std::vector<std::optional<Mat4>> places(plan.parts.size());
    places[0] = Mat4(1);
    for (std::uint32_t index = 1; index < places.size() && loading.ok(); ++index) {
        const assembly::Part& part = plan.parts[index];
        const std::string path = plan.path_of(index);
        loading.spend(assembly::steps_of_name(path));
        const bool enabled = (*part.record)["enabled"].boolean(true) || toggled_on.contains(path);
        if (!places[part.owner] || !enabled || toggled_off.contains(path)) continue;
        const auto found = measured.find(path);
        const bool hangs = found != measured.end() && !assembly::parent_named_by(*part.record).empty();
        places[index] =
            hangs ? to_matrix(*found->second) : *places[part.owner] * assembly::placed_by(*part.record).matrix();
    }
    return places;
}

void join(StandIn& whole, const StandIn& piece, const Mat4& matrix) {
    const Bounds bounds = piece.bounds.empty() ? Bounds{} : piece.bounds.transformed(matrix);
    if (bounds.empty() || !std::isfinite(glm::length(bounds.min) + glm::length(bounds.max))) return;
    whole.bounds.add(bounds);
    whole.source_triangles += std::min(piece.source_triangles, none - whole.source_triangles);
    if (whole.indices.size() + whole.positions.size() + piece.indices.size() + piece.positions.size() > max_joined_size)
        return;

    const auto first = std::uint32_t(whole.positions.size());
    const Mat3 for_normals = glm::transpose(Mat3(assembly::inverse_or_identity(matrix)));
    for (const Vec3& position : piece.positions) whole.positions.emplace_back(matrix * Vec4(position, 1));
    for (const Vec3& normal : piece.normals) {
        const Vec3 turned = for_normals * normal;
        whole.normals.push_back(std::isnormal(glm::length(turned)) ? glm::normalize(turned) : normal);
    }
    const bool mirrored = glm::determinant(matrix) < 0;
    for (std::size_t index = 0; index < piece.indices.size(); ++index) {
        const std::size_t corner = index % 3;
        whole.indices.push_back(first + piece.indices[mirrored ? index - corner + (2 - corner) : index]);
    }
}

}  // namespace

Result<StandIn> load_stand_in(const Content& content, const Barcode& barcode, Diagnostics& warnings) {
    Loading loading(content, {}, warnings);
    const Plan plan = DH_TRY(assembly::make_plan(loading, barcode));
    const std::vector<StandIn> stand_ins = DH_TRY(read_stand_ins(loading, plan));
    const std::vector<std::optional<Mat4>> places = place_parts(loading, plan);
    DH_TRY(loading.status());
    StandIn whole;
    for (std::size_t part = 0; part < places.size(); ++part) {
        if (places[part] && plan.parts[part].model != none)
            join(whole, stand_ins[plan.parts[part].model], *places[part]);
    }
    return whole;
}

Result<Bounds> read_model_bounds(const Content& content, const Barcode& model) {
    const Bytes bytes = DH_TRY(read_proxy(content, model));
    return read_stand_in_bounds(bytes);
}

Json measured_placements(const Object& object) {
    Json placements;
    for (const Placement& placement : object.placements) {
        placements.edit_members().push_back({placement.path, Json::array_of(std::span(&placement.matrix[0][0], 16))});
    }
    return placements;
}

}  // namespace dh::asset
