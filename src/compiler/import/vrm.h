#pragma once

// What a VRM's extensions hold beyond glTF, as definitions. Both versions are read; 0.x writes vectors in Unity's frame
// and its models face -Z.

#include "compiler/import/draft.h"

namespace dh::compiler {

struct Vrm {
    /// `VRMC_vrm`, or with `legacy` the `VRM` of version 0.x.
    const Json& root;
    bool legacy = false;

    /// Nothing if the file is no VRM.
    [[nodiscard]] static std::optional<Vrm> find(const ModelFile& model);

    /// An array, or 0.x's `{x, y, z}`, in the frame that the draft has been turned to.
    [[nodiscard]] Vec3 vector(const Draft& draft, const Json& value, Vec3 fallback = Vec3(0)) const;
};

[[nodiscard]] asset::BoneMap read_vrm_bones(Draft& draft, const Vrm& vrm);

/// The title; empty if there is none.
[[nodiscard]] std::string_view vrm_title(const Vrm& vrm);
/// A definition's `license`. Its `terms` have the names of version 1.0.
[[nodiscard]] Json vrm_license(const Vrm& vrm);
/// The index of an image, or `none`.
[[nodiscard]] std::uint32_t vrm_thumbnail(const ModelFile& model, const Vrm& vrm);

/// A definition's `expressions`, with the preset names of version 1.0.
[[nodiscard]] Json read_vrm_expressions(Draft& draft, const Vrm& vrm);

/// Lays the file's own blink, visemes, gaze and view position over the rig's guesses.
void read_vrm_face(Draft& draft, const Vrm& vrm, const Json& expressions);

/// Whether the file is a VRM, or a GLB with VRM's spring or constraint extension.
[[nodiscard]] bool states_motion(const ModelFile& model);
/// Adds the components for springs, colliders and node constraints.
void read_vrm_motion(Draft& draft);

}  // namespace dh::compiler
