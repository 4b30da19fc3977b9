#pragma once

// Small models made for these tests, and a way to import them.

#include "base/text.h"
#include "cook/gltf.h"
#include "support/process.h"

namespace dh::test {

/// The node's index; throws if there is none.
[[nodiscard]] std::uint32_t node_named(const cook::Scene& scene, std::string_view name);
std::uint32_t add_node(cook::Scene& scene, std::string name, std::uint32_t parent, Vec3 position);

/// A humanoid 1.6 m tall that faces +Z, with no mesh. Names are separated by commas: `torso` runs from the hips to the
/// head, `arm` from the shoulder to the hand, and `leg` from the thigh to the toes. "%" stands for `left` or `right`.
struct Naming {
    std::string torso = "Hips,Spine,Chest,Neck,Head";
    std::string arm = "Shoulder%,UpperArm%,LowerArm%,Hand%";
    std::string leg = "UpperLeg%,LowerLeg%,Foot%,Toes%";
    std::string left = ".L";
    std::string right = ".R";
};
[[nodiscard]] cook::Scene skeleton(const Naming& naming = {});

/// Adds "Body", a mesh with one small triangle at each node so far, skinned to it. Each shape moves the first vertex.
void add_body(cook::Scene& scene, const std::vector<std::string>& shapes = {});

[[nodiscard]] Bytes flat_png(std::uint8_t gray, std::uint8_t alpha = 255);

/// Parses JSON, or throws.
[[nodiscard]] Json parsed(std::string_view text);

/// A folder of downloads, and a workspace to import them to.
class Desk {
public:
    /// Writes the scene as a GLB, with these top-level `extensions`.
    fs::path put_model(const fs::path& name, const cook::Scene& scene, const Json& extensions = {}) const;
    /// Runs `dh import --json`.
    Outcome import(const fs::path& model, std::vector<std::string> options = {}) const;
    /// Imports, or throws the diagnostics; then gives `dh inspect --json`.
    [[nodiscard]] Json import_and_inspect(const fs::path& model, std::vector<std::string> options = {}) const;
    /// The source folder of "local.avatars.<segment>".
    [[nodiscard]] fs::path source(std::string_view segment) const;

    TempFolder downloads;
    TempFolder places;
};

/// The message of the first diagnostic with that code in a verb's JSON; empty if there is none.
[[nodiscard]] std::string message_of(const Outcome& outcome, std::string_view code);

}  // namespace dh::test
