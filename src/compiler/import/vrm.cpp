#include "compiler/import/vrm.h"

#include <algorithm>

#include "base/text.h"

namespace dh::compiler {
namespace {

std::optional<Bone> standard_bone(std::string name, bool legacy) {
    if (name.empty()) return {};
    name[0] = static_cast<char>(std::toupper(name[0] & 0xFF));
    // Version 1.0 counts the thumb from its metacarpal.
    if (const std::size_t thumb = name.find("Thumb"); !legacy && thumb != std::string::npos) {
        if (name.ends_with("Proximal")) name = name.substr(0, thumb) + "ThumbIntermediate";
        if (name.ends_with("Metacarpal")) name = name.substr(0, thumb) + "ThumbProximal";
    }
    return asset::find_bone(name);
}

void set_if_stated(Json& object, std::string_view key, const Json& value) {
    if (!value.is_null() && value != Json("") && value != Json::array()) object.set(key, value);
}

Json license_of_1(const Json& meta) {
    Json license = Json::object();
    if (meta["licenseUrl"].text().starts_with("https://vrm.dev/licenses/1.0"))
        license.set("name", "VRM Public License 1.0");
    set_if_stated(license, "url", meta["licenseUrl"].text());
    for (const Json& author : meta["authors"].items()) {
        if (!author.text().empty()) license.edit("authors").push(author);
    }
    license.set("wear", meta["avatarPermission"].text() == "everyone" ? "everyone" : "author");
    license.set("redistribute", meta["allowRedistribution"].boolean());
    constexpr std::array<std::string_view, 7> carried{
        "name", "authors", "licenseUrl", "thumbnailImage", "allowRedistribution", "extensions", "extras"};
    for (const JsonMember& term : meta.members()) {
        // "wear" says all but that a license may be had separately.
        const bool said = term.key == "avatarPermission" && term.value.text() != "onlySeparatelyLicensedPerson";
        if (!said && std::ranges::find(carried, term.key) == carried.end())
            set_if_stated(license.edit("terms"), term.key, term.value);
    }
    if (license["terms"].is_null()) license.erase("terms");
    return license;
}

Json terms_of_0(const Json& meta) {
    Json terms = Json::object();
    for (const char* key : {"version", "contactInformation", "otherPermissionUrl"})
        set_if_stated(terms, key, meta[key]);
    if (!meta["reference"].text().empty()) terms.set("references", Json::array({meta["reference"]}));
    if (meta["allowedUserName"].text() == "ExplicitlyLicensedPerson")
        terms.set("avatarPermission", "onlySeparatelyLicensedPerson");
    terms.set("allowExcessivelyViolentUsage", meta["violentUssageName"].text() == "Allow");
    terms.set("allowExcessivelySexualUsage", meta["sexualUssageName"].text() == "Allow");
    terms.set("commercialUsage",
              meta["commercialUssageName"].text() == "Allow" ? "personalProfit" : "personalNonProfit");
    return terms;
}

Json license_of_0(const Json& meta) {
    std::string name(meta["licenseName"].text("Redistribution_Prohibited"));
    const std::string_view url = meta["otherLicenseUrl"].text();
    const bool commons = name.starts_with("CC");
    std::ranges::replace(name, '_', commons ? '-' : ' ');
    if (commons) name += name == "CC0" ? "-1.0" : "-4.0";

    Json license = Json::object({{"name", name}});
    set_if_stated(license, "url", url);
    if (!meta["author"].text().empty()) license.set("authors", Json::array({meta["author"]}));
    license.set("wear", meta["allowedUserName"].text() == "Everyone" ? "everyone" : "author");
    // VRoid Hub spells its terms out in the address.
    const bool hub_allows =
        name == "Other" && url.starts_with("https://hub.vroid.com/license?") && url.contains("&redistribution=allow");
    license.set("redistribute", commons || hub_allows);
    license.set("terms", terms_of_0(meta));
    return license;
}

}  // namespace

std::optional<Vrm> Vrm::find(const ModelFile& model) {
    const Json& extensions = model.json["extensions"];
    if (extensions["VRMC_vrm"].is_object()) return Vrm{extensions["VRMC_vrm"], false};
    if (extensions["VRM"].is_object()) return Vrm{extensions["VRM"], true};
    return {};
}

Vec3 Vrm::vector(const Draft& draft, const Json& value, Vec3 fallback) const {
    const Vec3 stated =
        value.is_object() ? Vec3(value["x"].real(), value["y"].real(), -value["z"].real()) : to_vec3(value, fallback);
    return draft.turn * glm::clamp(stated, -1e6F, 1e6F);
}

asset::BoneMap read_vrm_bones(Draft& draft, const Vrm& vrm) {
    asset::BoneMap bones = asset::empty_bone_map();
    const auto map = [&](std::string_view name, const Json& entry) {
        const std::optional<Bone> bone = standard_bone(std::string(name), vrm.legacy);
        const std::uint32_t node = draft.node_at(entry["node"]);
        if (entry["node"].integer(-1) < 0) return;
        const std::string what = fmt::format(R"(the humanoid bone "{}")", name);
        if (!bone) return draft.leave_out(what, "there is no such standard bone");
        if (node == none) return draft.leave_out(what, "its node is not in the scene");
        if (std::ranges::count(bones, node) > 0) return draft.leave_out(what, "its node is already another bone");
        node_of(bones, *bone) = node;
    };
    const Json& listed = vrm.root["humanoid"]["humanBones"];
    for (const Json& entry : listed.items()) map(entry["bone"].text(), entry);
    for (const JsonMember& entry : listed.members()) map(entry.key, entry.value);
    return bones;
}

std::string_view vrm_title(const Vrm& vrm) {
    return trimmed(vrm.root["meta"][vrm.legacy ? "title" : "name"].text());
}

Json vrm_license(const Vrm& vrm) {
    return vrm.legacy ? license_of_0(vrm.root["meta"]) : license_of_1(vrm.root["meta"]);
}

std::uint32_t vrm_thumbnail(const ModelFile& model, const Vrm& vrm) {
    const Json& meta = vrm.root["meta"];
    const Json& index =
        vrm.legacy ? element(model.json["textures"], meta["texture"])["source"] : meta["thumbnailImage"];
    const auto image = static_cast<std::size_t>(index.integer(-1));
    return image < model.scene.images.size() ? image : none;
}

}  // namespace dh::compiler
