#include <algorithm>
#include <set>

#include "base/text.h"
#include "fixtures.h"

namespace dh::cook {
namespace {

Result<Gltf> read_from(const fs::path& path) {
    Diagnostics warnings;
    return read_gltf(
        must(read_file(path)), [&](std::string_view name) { return read_file(path.parent_path() / name); }, warnings);
}

struct Facts {
    std::uint64_t triangles = 0;
    Bounds bounds;
    std::set<std::string> shapes;
};

/// Poses a vertex from the cooked arrays alone, as the GPU does.
Vec3 posed_vertex(const asset::Model& model, std::size_t node_index, std::span<const Mat4> pose, std::uint32_t vertex) {
    const asset::ModelNode& node = model.nodes[node_index];
    const asset::Mesh& mesh = model.meshes[node.mesh];
    Vec3 position = mesh.position(vertex);
    if (!mesh.shapes.empty()) {
        for (std::uint32_t index = mesh.shape_starts[vertex]; index < mesh.shape_starts[vertex + 1]; ++index) {
            const auto& [shape, move, normal] = mesh.shape_deltas[index];
            const float weight =
                node.shape_weights.empty() ? mesh.shapes[shape].default_weight : node.shape_weights[shape];
            if (weight != 0) position += Vec3(move[0], move[1], move[2]) * mesh.shapes[shape].step * weight;
        }
    }
    if (node.skin == none) return pose[node_index] * Vec4(position, 1);
    const asset::Skin& skin = model.skins[node.skin];
    Vec4 sum(0);
    for (std::size_t lane = 0; lane < 4; ++lane) {
        const std::uint16_t joint = mesh.joints[vertex][lane];
        const float weight = mesh.weights[vertex][lane] / 255.0F;
        if (weight != 0) sum += pose[skin.joints[joint]] * (skin.inverse_binds[joint] * Vec4(position, 1)) * weight;
    }
    return sum;
}

Facts facts_of(const asset::Model& model) {
    const std::vector<Mat4> pose = rest_pose({model.nodes});
    Facts facts;
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].mesh == none) continue;
        const asset::Mesh& mesh = model.meshes[model.nodes[node].mesh];
        facts.triangles += mesh.triangle_count();
        for (const asset::Shape& shape : mesh.shapes) facts.shapes.insert(shape.name);
        for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            facts.bounds.add(posed_vertex(model, node, pose, vertex));
        }
    }
    return facts;
}

void expect_facts(const Scene& scene, const Json& row) {
    const Facts facts = facts_of(cooked(scene));
    EXPECT_EQ(facts.triangles, static_cast<std::uint64_t>(row["triangles"].integer()));
    const Bounds bounds{to_vec3(row["bounds"]["min"]), to_vec3(row["bounds"]["max"])};
    const float tolerance = glm::length(bounds.size()) / 1000;
    EXPECT_TRUE(is_near(facts.bounds.min, bounds.min, tolerance));
    EXPECT_TRUE(is_near(facts.bounds.max, bounds.max, tolerance));
    for (const Json& name : row["morphTargets"].items()) {
        EXPECT_TRUE(facts.shapes.contains(std::string(name.text()))) << name.text();
    }
    EXPECT_EQ(std::ssize(facts.shapes), row["morphTargetCount"].integer() + row["unnamedMorphTargets"].integer());
}

TEST(Corpus, EveryGltfModelCooksToItsKnownFactsBeforeAndAfterBeingWritten) {
    DH_NEED_CORPUS(corpus);
    const std::string rows = test::file_text(corpus / "expected.jsonl");
    int checked = 0;
    for (const std::string_view line : split(trimmed(rows), '\n')) {
        const Json row = json_of(line);
        const std::string_view path = row["path"].text();
        if (path.ends_with(".fbx")) continue;
        SCOPED_TRACE(path);
        const Result<Gltf> gltf = read_from(corpus / path);
        ASSERT_EQ(code_of(gltf), path.contains("KTX2") ? "unsupportedExtension" : "");
        if (!gltf) continue;
        expect_facts(gltf->scene, row);
        const Gltf again = reread(must(write_glb(gltf->scene)));
        EXPECT_TRUE(again.portable);
        expect_facts(again.scene, row);
        ++checked;
    }
    EXPECT_GT(checked, 50);
}

TEST(Corpus, DracoDataWithFlippedBytesIsRefusedOrCooks) {
    DH_NEED_CORPUS(corpus);
    const fs::path folder = corpus / "gltf/RiggedFigure/glTF-Draco";
    const Bytes text = must(read_file(folder / "RiggedFigure.gltf"));
    int refused = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        Diagnostics warnings;
        const auto damaged = [&](std::string_view name) {
            return with_flipped_bytes(must(read_file(folder / name)), seed);
        };
        const Result<Gltf> gltf = read_gltf(text, damaged, warnings);
        refused += gltf ? 0 : 1;
        ASSERT_EQ(gltf ? code_of(cook_model(gltf->scene)) : "", "") << seed;
    }
    EXPECT_GT(refused, 0);
}

Image image_at(const fs::path& path) {
    return must(decode_image(must(read_file(path))));
}

double mean_difference(const Image& one, const Image& other) {
    if (one.width != other.width || one.height != other.height) return 255;
    std::int64_t sum = 0;
    const std::byte* theirs = other.bytes.data();
    for (const std::byte ours : one.bytes) sum += std::abs(static_cast<int>(ours) - static_cast<int>(*theirs++));
    return static_cast<double>(sum) / static_cast<double>(one.bytes.size());
}

TEST(Corpus, EveryPngDecodesAndInterlacedOnesMatchTheirPlainTwins) {
    DH_NEED_CORPUS(corpus);
    int twins = 0;
    for (const fs::path& path : list_folder(corpus / "images/pngsuite")) {
        if (path.extension() != ".png") continue;
        std::string name = path.filename();
        ASSERT_EQ(code_of(decode_image(must(read_file(path)))).empty(), name[0] != 'x') << name;
        if (name[3] != 'i' || !path_exists(path.parent_path() / name.replace(3, 1, "n"))) continue;
        EXPECT_EQ(mean_difference(image_at(path), image_at(path.parent_path() / name)), 0) << name;
        ++twins;
    }
    EXPECT_GT(twins, 10);
}

TEST(Corpus, EveryTgaMatchesItsPng) {
    DH_NEED_CORPUS(corpus);
    int checked = 0;
    for (const fs::path& path : list_folder(corpus / "images/tga")) {
        if (path.extension() != ".tga") continue;
        const std::string stem = path.stem();
        const fs::path png = path.parent_path() / (stem.substr(0, stem.size() - std::strlen("_bl_raw")) + ".png");
        EXPECT_EQ(mean_difference(image_at(path), image_at(png)), 0) << stem;
        ++checked;
    }
    EXPECT_GT(checked, 0);
}

TEST(Corpus, JpegsOfEveryKindDecodeAndCutOnesAreRefused) {
    DH_NEED_CORPUS(corpus);
    for (const char* name : {"jpeg-pillow/hopper.jpg", "jpeg-pillow/hopper_gray.jpg", "jpeg-pillow/pil_sample_cmyk.jpg",
                             "jpeg-progressive/cat.jpg"}) {
        const Bytes bytes = must(read_file(corpus / "images" / name));
        const Image image = must(decode_image(bytes));
        EXPECT_TRUE(image.is_opaque()) << name;
        EXPECT_EQ(image.is_gray(), std::string_view(name).contains("gray")) << name;
        EXPECT_EQ(code_of(decode_image(ByteView(bytes).first(bytes.size() * 9 / 10))), "damagedImage") << name;
    }
}

TEST(Corpus, AJpegIsTurnedUprightOnlyOnRequest) {
    DH_NEED_CORPUS(corpus);
    const Image upright = image_at(corpus / "images/jpeg-exif/Landscape_1.jpg");
    for (const int orientation : {3, 6, 8}) {
        const Bytes bytes = must(read_file(corpus / fmt::format("images/jpeg-exif/Landscape_{}.jpg", orientation)));
        EXPECT_LT(mean_difference(must(decode_upright_image(bytes)), upright), 8) << orientation;
        EXPECT_GT(mean_difference(must(decode_image(bytes)), upright), 30) << orientation;
    }
}

}  // namespace
}  // namespace dh::cook
