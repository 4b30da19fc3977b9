#pragma once

// Small models for tests of assembly and export. Every mesh is a few triangles at known places.

#include "cook/scene.h"
#include "support/process.h"

namespace dh::test {

/// Builds a scene from positions in its own frame.
class Figure {
public:
    /// `turn` gives the bone other axes without moving it.
    Figure& bone(const std::string& name, const std::string& parent, Vec3 position, Quat turn = Quat(1, 0, 0, 0));
    /// A mesh with one triangle, 10 cm up and across, on each of `joints`. Each shape lifts the last by 5 cm.
    Figure& skinned(const std::string& name, const std::string& slot, const std::vector<std::string>& joints,
                    const std::vector<std::string>& shapes = {});
    /// One such triangle at its node.
    Figure& rigid(const std::string& name, const std::string& parent, const std::string& slot, Vec3 position = Vec3(0));

    [[nodiscard]] cook::Scene scene() const;
    [[nodiscard]] Bytes glb() const;

private:
    [[nodiscard]] std::uint32_t index_of(std::string_view name) const;
    void add_mesh(const std::string& slot, cook::Primitive primitive, const std::vector<std::string>& shapes);

    cook::Scene scene_;
};

/// A humanoid under "Armature", with bones of the standard names, the head at 1.5 m and a three-bone tail. "Body" (slot
/// "Skin", shapes "Blink" and "Belly") has four triangles, and "Glasses" (slot "Lens") one. `droop` lowers the arms.
[[nodiscard]] Figure body_figure(float droop = 0);
/// Its `.dh-rig`, with "Blink" for the eyelids.
[[nodiscard]] Json body_rig();
/// Made for that body, with "_Coat" in the middle of its bones' names, other bone axes, and a "Hem_Coat" of its own.
/// "Cloth" (slot "Wool", shape "Belly") has three triangles.
[[nodiscard]] Figure coat_figure();
/// "Brim" (slot "Felt"): one rigid triangle.
[[nodiscard]] Figure hat_figure();

/// JSON that is known to parse, with its origins in document 1.
[[nodiscard]] Json json(std::string_view text);

/// A workspace with the source pallet "dev.test.cast": body.glb, coat.glb, hat.glb, body.dh-rig and body.dh-avatar.
class CastWorkspace {
public:
    CastWorkspace();

    /// Writes a file of the pallet.
    void put(const fs::path& name, std::string_view text) const;
    void put(const fs::path& name, ByteView bytes) const;
    [[nodiscard]] Outcome dh(std::vector<std::string> arguments) const;
    /// Runs a verb with `--json`; throws unless it succeeds.
    Json dh_json(std::vector<std::string> arguments) const;
    [[nodiscard]] fs::path root() const { return folder_ / "workspace"; }

private:
    TempFolder folder_;
};

}  // namespace dh::test
