#pragma once

// The passes of an import. Each reads the model and adds components or rig keys.

#include "compiler/import/skeleton.h"
#include "compiler/import/source_folder.h"
#include "compiler/model_file.h"

namespace dh::compiler {

/// An import in progress.
class Draft {
public:
    Draft(ModelFile file, Diagnostics& diagnostics);

    /// The scene's node for an index in the file's JSON, or `none`.
    [[nodiscard]] std::uint32_t node_at(const Json& index) const;
    /// How a definition names the node.
    [[nodiscard]] std::string name_of(std::uint32_t node) const { return short_node_name(model.scene.nodes, node); }
    void add_component(std::uint32_t node, Json component) { components_[node].push(std::move(component)); }
    /// The records for a definition's `children`, in the order of the nodes.
    [[nodiscard]] Json children() const;
    /// Warns that something in the file is not carried over.
    void leave_out(std::string_view what, std::string_view why);
    /// Warns that something in the file is carried over only roughly.
    void approximate(std::string_view what, std::string_view how);

    ModelFile model;
    asset::BoneMap bones = asset::empty_bone_map();
    /// What the model has been turned by. It applies to a vector of the file in any node's frame too.
    Mat3 turn{1};
    Json rig;
    Diagnostics& remarks;

private:
    std::map<std::uint32_t, Json> components_;
};

/// The element at an index that the file gave; null if that is no index.
[[nodiscard]] inline const Json& element(const Json& array, const Json& index) {
    return array[static_cast<std::size_t>(index.integer(-1))];
}

/// A PNG as it is, and any other image converted.
[[nodiscard]] Result<Bytes> as_png(Bytes image);

/// Writes each material that is drawn and each image that it names, and strips the images from the scene. Returns each
/// slot's file, or empty.
[[nodiscard]] std::vector<std::string> extract_materials(Draft& draft, SourceFolder& folder);

/// Gives springs to the chains that are named like hair, tails, ears or skirts.
void detect_springs(Draft& draft);

}  // namespace dh::compiler
