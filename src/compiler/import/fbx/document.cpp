#include "compiler/import/fbx/document.h"

#include <cmath>
#include <set>

namespace dh::compiler::fbx {
namespace {

/// assimp walks the tree by recursion.
constexpr int max_model_depth = 512;

}  // namespace

Result<Document> Document::read(ByteView bytes) {
    Document document;
    document.root_ = DH_TRY(read_records(bytes));
    if (document.root_["Connections"].name.empty()) return damaged("it ends before its connections");
    std::map<std::int64_t, const Record*> by_id;
    for (const Record& object : document.objects()) by_id[object.value(0).integer] = &object;
    by_id.erase(0);
    for (const Record& connection : document.root_["Connections"].children) {
        const auto child = by_id.find(connection.value(1).integer);
        if (connection.text() == "OO" && child != by_id.end())
            document.children_.emplace(connection.value(2).integer, child->second);
    }
    DH_TRY(document.check_tree());
    return document;
}

Result<> Document::check_tree() const {
    std::set<const Record*> seen;
    std::vector<const Record*> level = connected({}, "Model");
    for (int depth = 1; !level.empty(); ++depth) {
        if (depth > max_model_depth)
            return error("tooDeep", "the FBX nests its nodes more than {} deep", max_model_depth);
        for (const Record* model : std::exchange(level, {})) {
            if (!seen.insert(model).second)
                return damaged(fmt::format(R"(the node "{}" has two parents)", name_of(*model)));
            for (const Record* child : connected(*model, "Model")) level.push_back(child);
        }
    }
    return {};
}

std::vector<const Record*> Document::connected(const Record& parent, std::string_view type,
                                               std::string_view object_class) const {
    std::vector<const Record*> found;
    const auto [first, last] = children_.equal_range(parent.value(0).integer);
    for (auto entry = first; entry != last; ++entry) {
        const Record& object = *entry->second;
        if (object.name == type && (object_class.empty() || object.text(2) == object_class)) found.push_back(&object);
    }
    return found;
}

float Document::unit() const {
    const auto centimeters = static_cast<float>(root_["GlobalSettings"].property("UnitScaleFactor").value(4).number);
    return (std::isnormal(centimeters) && centimeters > 0 ? centimeters : 1) / 100;
}

Mat3 Document::axes() const {
    const Record& settings = root_["GlobalSettings"];
    Mat3 turn(0);
    int row = 0;
    for (const std::string axis : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const auto column = static_cast<int>(static_cast<std::uint64_t>(settings.property(axis).value(4).integer) % 3);
        turn[column][row++] = settings.property(axis + "Sign").value(4).integer < 0 ? -1 : 1;
    }
    return glm::determinant(turn) == 0 ? Mat3(1) : turn;
}

std::string_view name_of(const Record& object) {
    const std::string_view name = object.text(1);
    // Binary files write "Hips\0\1Model", and ASCII ones "Model::Hips".
    if (name.contains('\0')) return name.substr(0, name.find('\0'));
    return name.contains("::") ? name.substr(name.find("::") + 2) : name;
}

}  // namespace dh::compiler::fbx
