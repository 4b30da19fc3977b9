#pragma once

#include <map>

#include "base/math.h"
#include "compiler/import/fbx/records.h"

namespace dh::compiler::fbx {

/// An FBX file's objects and the connections between them. An object's record has its ID, its name and its class.
class Document {
public:
    /// Refuses models that do not form a tree.
    [[nodiscard]] static Result<Document> read(ByteView bytes);

    [[nodiscard]] const Record& root() const { return root_; }
    [[nodiscard]] std::span<const Record> objects() const { return root_["Objects"].children; }
    /// The objects of one type ("Model") and, if given, one class ("Mesh") that are connected to `parent`, in the
    /// file's order. An empty record is the scene's root.
    [[nodiscard]] std::vector<const Record*> connected(const Record& parent, std::string_view type,
                                                       std::string_view object_class = {}) const;

    /// Meters in one of the file's units.
    [[nodiscard]] float unit() const;
    /// From the file's axes to Y up and +Z in front.
    [[nodiscard]] Mat3 axes() const;

private:
    [[nodiscard]] Result<> check_tree() const;

    Record root_;
    std::multimap<std::int64_t, const Record*> children_;
};

/// Without the class that the file joins to it.
[[nodiscard]] std::string_view name_of(const Record& object);

}  // namespace dh::compiler::fbx
