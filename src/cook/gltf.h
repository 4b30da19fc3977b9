#pragma once

#include <functional>

#include "cook/scene.h"

namespace dh::cook {

/// Gives the bytes of a file that a model names, by its decoded relative path. It decides what a model may reach.
using FileSource = std::function<Result<Bytes>(std::string_view path)>;

struct Gltf {
    /// The default scene, tidy. Meshes, slots and images keep the file's indices. MToon (0.x and 1.0) is in the slots.
    Scene scene;
    /// The file's own JSON, for the extensions that a scene does not hold.
    Json json;
    /// For each node of the file, its index in `scene`, or `none`.
    std::vector<std::uint32_t> node_of;
    /// Whether the bytes are a GLB that any game can read as it is: no outside file, no required extension, and images
    /// that are all PNG or JPEG.
    bool portable = false;
};

/// Reads a `.gltf`, `.glb` or `.vrm`. A missing image, and whatever else is left out, is a warning.
[[nodiscard]] Result<Gltf> read_gltf(ByteView bytes, const FileSource& files, Diagnostics& warnings);

/// A self-contained GLB of a tidy scene, with every index kept. Images are written as PNG or JPEG. `amend` may add to
/// the JSON before it is written.
[[nodiscard]] Result<Bytes> write_glb(const Scene& scene, const std::function<void(Json&)>& amend = {});

}  // namespace dh::cook
