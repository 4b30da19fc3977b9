#pragma once

#include <gtest/gtest.h>

#include "cook/cook.h"
#include "cook/gltf.h"
#include "support/places.h"

namespace dh::cook {

using test::code_of;
using test::must;

[[nodiscard]] Json json_of(std::string_view text);
[[nodiscard]] std::vector<std::string> codes_of(const Diagnostics& diagnostics);
[[nodiscard]] testing::AssertionResult is_near(Vec3 found, Vec3 expected, float tolerance = 1e-4F);
/// A few bytes changed, the same ones for the same seed.
[[nodiscard]] Bytes with_flipped_bytes(Bytes bytes, std::uint32_t seed);

[[nodiscard]] Image painted(std::uint32_t width, std::uint32_t height,
                            const std::function<Pixel(std::uint32_t x, std::uint32_t y)>& paint);
[[nodiscard]] Image noisy_image(std::uint32_t width, std::uint32_t height);

/// A closed unit sphere with normals and UVs, split along its seam and at its poles.
[[nodiscard]] Primitive sphere(std::uint32_t rings);
/// A tidy scene of one node that draws `primitive`.
[[nodiscard]] Scene scene_of(Primitive primitive);
/// A small tidy scene with one of everything: every vertex array, a skin, shapes, a rigid child, a textured slot.
[[nodiscard]] Scene full_scene();
[[nodiscard]] asset::Model cooked(const Scene& scene);
/// Reads a GLB that names no other file.
[[nodiscard]] Gltf reread(ByteView glb);

/// A `.gltf` being put together by a test. It starts as one node that draws one triangle, from accessor 0.
class Draft {
public:
    Draft();

    /// These give the new item's index.
    std::size_t add_view(ByteView bytes);
    template <class T>
    std::size_t add(const std::vector<T>& values, std::string_view type, int component = 5126) {
        return add_accessor(std::as_bytes(std::span(values)), values.size(), type, component);
    }

    /// The value at a path such as "meshes/0/name", made if absent.
    Json& at(std::string_view path);
    Json& primitive() { return at("meshes/0/primitives/0"); }
    Json& attribute(std::string_view name) { return primitive().edit("attributes").edit(name); }

    [[nodiscard]] Result<Gltf> read();
    [[nodiscard]] Scene scene() { return must(read()).scene; }
    [[nodiscard]] Primitive first_primitive() { return scene().meshes.at(0).primitives.at(0); }

    Json json;
    /// The file "data.bin".
    Bytes data;
    /// Of the last `read`.
    Diagnostics warnings;
    std::vector<std::string> files_asked;

private:
    std::size_t add_accessor(ByteView bytes, std::size_t count, std::string_view type, int component);
};

}  // namespace dh::cook
