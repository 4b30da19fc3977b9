#include <gmock/gmock.h>

#include <random>

#include "compiler/model_file.h"
#include "import/models.h"

namespace dh::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// In centimeters with Z up. "Body" is a quad and a triangle whose three points all lie on the quad's first. Two bones
/// share one name, and the second has moved 50 up since it was bound. The shapes have no normals.
constexpr std::string_view figure = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *21 { a: 0,0,0, 100,0,0, 100,0,100, 0,0,100, 0,0,0, 0,0,0, 0,0,0 }
        PolygonVertexIndex: *7 { a: 0,1,2,-4, 4,5,-7 }
        LayerElementNormal: 0 {
            MappingInformationType: "ByVertice"
            ReferenceInformationType: "IndexToDirect"
            Normals: *3 { a: 0,-1,0 }
            NormalsIndex: *7 { a: 0,0,0,0,0,0,0 }
        }
        LayerElementUV: 0 {
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "IndexToDirect"
            UV: *4 { a: 0,0, 1,0.25 }
            UVIndex: *7 { a: 0,1,1,0,0,0,0 }
        }
        LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 { a: 0 }
        }
        Layer: 0 {
            LayerElement: { Type: "LayerElementMaterial"
                TypedIndex: 0 }
            LayerElement: { Type: "LayerElementNormal"
                TypedIndex: 0 }
            LayerElement: { Type: "LayerElementUV"
                TypedIndex: 0 }
        }
    }
    Model: 2, "Model::Body", "Mesh" { }
    Model: 3, "Model::Bone", "LimbNode" { }
    Model: 4, "Model::Bone", "LimbNode" { Properties70: {
        P: "Lcl Translation", "Lcl Translation", "", "A",0,0,150
    } }
    Deformer: 5, "Deformer::", "Skin" { }
    Deformer: 6, "SubDeformer::", "Cluster" {
        Indexes: *2 { a: 2,3 }
        Weights: *2 { a: 1,1 }
        Transform: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,-100,1 }
        TransformLink: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,100,1 }
    }
    Deformer: 7, "Deformer::", "BlendShape" { }
    Deformer: 8, "SubDeformer::Zeta", "BlendShapeChannel" { DeformPercent: 0 }
    Deformer: 9, "SubDeformer::Alpha", "BlendShapeChannel" { DeformPercent: 0 }
    Geometry: 10, "Geometry::Zeta", "Shape" {
        Indexes: *2 { a: 5,6 }
        Vertices: *6 { a: 10,0,0, 0,0,10 }
    }
    Material: 11, "Material::Coat", "" { ShadingModel: "phong" }
    Texture: 12, "Texture::", "" { RelativeFilename: "..\art\布料.psd" }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,0
    C: "OO",4,3
    C: "OO",1,2
    C: "OO",5,1
    C: "OO",6,5
    C: "OO",4,6
    C: "OO",7,1
    C: "OO",8,7
    C: "OO",9,7
    C: "OO",10,8
    C: "OO",11,2
    C: "OP",12,11, "DiffuseColor"
}
)";

std::string figure_with(std::string_view old_text, std::string_view new_text) {
    std::string text(figure);
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

class Fbx : public testing::Test {
protected:
    Result<compiler::ModelFile> read(std::string_view content) {
        warnings.clear();
        put_file(folder / "figure.fbx", content);
        return compiler::read_model_file(folder / "figure.fbx", {.folders = {folder.path()}}, warnings);
    }

    Bounds bounds_of(std::string_view content) {
        Bounds bounds;
        for (const Vec3 point : cook::pose_triangles(must(read(content)).scene).positions) bounds.add(point);
        return bounds;
    }

    /// Reading must end, with a model or an error, whatever is wrong with the file.
    void expect_damage_survived(const std::string& whole, int tries) {
        std::mt19937 random(4);
        int refused = 0;
        for (int attempt = 0; attempt < tries; ++attempt) {
            std::string damaged = whole;
            const std::size_t at = random() % whole.size();
            if (attempt % 4 == 0) {
                damaged.resize(at);
            } else {
                damaged[at] = attempt % 4 == 1 ? char(random()) : whole[random() % whole.size()];
            }
            refused += read(damaged) ? 0 : 1;
        }
        EXPECT_GT(refused, tries / 5);
    }

    TempFolder folder;
    Diagnostics warnings;
};

TEST_F(Fbx, TheSkinnedPoseIsInMetersWithYUp) {
    const Bounds bounds = bounds_of(figure);
    EXPECT_LT(glm::length(bounds.min), 1e-5F);
    EXPECT_LT(glm::distance(bounds.max, Vec3(1, 1.5F, 0)), 1e-5F);
}

TEST_F(Fbx, ShapesKeepTheirOrderAndGrowOutOfOnePointWithoutNormals) {
    const cook::SceneMesh mesh = must(read(figure)).scene.meshes.at(0);
    EXPECT_THAT(mesh.shapes, ElementsAre(testing::Field(&cook::SceneShape::name, "Zeta"),
                                         testing::Field(&cook::SceneShape::name, "Alpha")));
    const cook::Primitive& primitive = mesh.primitives.at(0);
    EXPECT_EQ(primitive.positions.size(), 7);
    ASSERT_EQ(primitive.shapes.at(0).positions.size(), 2);
    EXPECT_LT(glm::distance(primitive.shapes[0].positions[1], Vec3(0, 0.1F, 0)), 1e-6F);
    EXPECT_LT(glm::distance(primitive.normals.at(0), Vec3(0, 0, 1)), 1e-6F);
    EXPECT_THAT(primitive.uvs[0], testing::Contains(Vec2(1, 0.75F)));
}

TEST_F(Fbx, APostRotationIsUndoneAndAJointMayIgnoreItsParentsScale) {
    const std::string_view moved = R"(P: "Lcl Translation")";
    const Bounds turned =
        bounds_of(figure_with(moved, R"(P: "PostRotation", "Vector3D", "Vector", "",0,90,0 P: "Lcl Translation")"));
    EXPECT_NEAR(turned.max.y, 2.5, 1e-4);

    std::string scaled = figure_with(moved, R"(P: "InheritType", "enum", "", "",2 P: "Lcl Translation")");
    scaled.insert(scaled.find(R"("LimbNode" { )") + 13,
                  R"(Properties70: { P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2 })");
    EXPECT_LT(glm::distance(bounds_of(scaled).max, Vec3(1, 3, 0)), 1e-4F);
}

TEST_F(Fbx, AVertexKeepsItsFourLargestWeightsWithAWarning) {
    std::string objects = "Objects: {\n";
    std::string connections = "Connections: {\n";
    for (int bone = 1; bone <= 5; ++bone) {
        constexpr std::string_view identity = "*16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1 }";
        objects += fmt::format(R"(Model: 2{0}, "Model::Extra{0}", "LimbNode" {{ }}
            Deformer: 3{0}, "SubDeformer::", "Cluster" {{
                Indexes: *1 {{ a: 0 }} Weights: *1 {{ a: {0} }} Transform: {1} TransformLink: {1} }}
            )",
                               bone, identity);
        connections += fmt::format(R"(C: "OO",2{0},0 C: "OO",3{0},5 C: "OO",2{0},3{0} )", bone);
    }
    std::string text = figure_with("Objects: {", objects);
    const cook::Scene scene = must(read(text.replace(text.find("Connections: {"), 14, connections))).scene;
    EXPECT_THAT(scene.meshes.at(0).primitives.at(0).weights, testing::Contains(Vec4(5, 4, 3, 2) / 14.0F));
    EXPECT_THAT(warnings, testing::Contains(testing::Field(&Diagnostic::code, "weightsCut")));
}

TEST_F(Fbx, AMissingTextureNamesItsMaterialAndAnyImageOfThatNameServes) {
    ASSERT_TRUE(read(figure));
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_THAT(warnings[0].message, testing::AllOf(HasSubstr("Coat"), HasSubstr("../art/布料.psd")));

    put_file(folder / "Textures/布料.PNG", flat_png(9));
    const cook::Scene scene = must(read(figure)).scene;
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(scene.slots.at(0).material["baseColor"].text(), "#0");
    EXPECT_TRUE(scene.images.at(0).bytes == flat_png(9));
}

TEST_F(Fbx, AnOldVersionIsRefusedByName) {
    EXPECT_THAT(read(figure_with("FBXVersion: 7400", "FBXVersion: 6100")).error().message, HasSubstr("FBX 6100"));
    EXPECT_EQ(code_of(read("")), "notFbx");
}

TEST_F(Fbx, IndicesOutOfRangeAndLoopsAreErrors) {
    for (const auto& [good, bad] : {std::pair("0,1,2,-4", "0,1,70,-4"),
                                    {"4,5,-7", "4,5,6"},
                                    {"a: 2,3", "a: 2,-3"},
                                    {"a: 5,6", "a: 5,60"},
                                    {"0,1,1,0,0,0,0", "0,1,9,0,0,0,0"},
                                    {"*21", "*2000000000"},
                                    {R"("OO",4,3)", R"("OO",3,3)"}}) {
        EXPECT_EQ(code_of(read(figure_with(good, bad))), "damagedFbx") << bad;
    }
}

TEST_F(Fbx, ADamagedAsciiFileNeverCrashes) {
    expect_damage_survived(std::string(figure), 600);
}

TEST_F(Fbx, ADamagedBinaryFileNeverCrashes) {
    DH_NEED_CORPUS(corpus);
    expect_damage_survived(file_text(corpus / "fbx/blender440_shape_weight_anim_7400_binary.fbx"), 400);
}

TEST_F(Fbx, TwoImportsGiveTheSameBytes) {
    put_file(folder / "figure.fbx", figure);
    const auto fingerprint = [&] {
        return std::string(Desk().import(folder / "figure.fbx").json()["pallets"][0]["fingerprint"].text());
    };
    const std::string first = fingerprint();
    EXPECT_EQ(first.size(), 64);
    EXPECT_EQ(fingerprint(), first);
}

}  // namespace
}  // namespace dh::test
