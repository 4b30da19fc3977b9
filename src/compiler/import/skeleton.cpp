#include "compiler/import/skeleton.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace dh::compiler {
namespace {

constexpr std::string_view tool_words = "mixamorig def bip j c b bn jnt joint bone armature cc adj skel";
constexpr std::string_view helper_words =
    "ik fk ctrl control pole target twist roll org mch tweak helper socket end nub leaf tip 捩 ＩＫ";

}  // namespace

Skeleton::Skeleton(std::span<const asset::ModelNode> nodes, std::span<const asset::Skin> skins) {
    const std::vector<std::string_view> ignored = split(tool_words, ' ');
    std::vector<Mat4> world;
    for (const asset::ModelNode& node : nodes) {
        world.push_back(node.parent == none ? node.local.matrix() : world[node.parent] * node.local.matrix());
        if (node.parent != none) joints_[node.parent].children.push_back(size());
        Joint joint{.name = NameWords(node.name), .parent = node.parent, .position = Vec3(world.back()[3])};
        joint.may_be_bone = node.skin == none && !joint.name.has(helper_words);
        std::erase_if(joint.name.words,
                      [&](const std::string& word) { return std::ranges::find(ignored, word) != ignored.end(); });
        joints_.push_back(std::move(joint));
    }
    for (const asset::Skin& skin : skins) {
        for (const std::uint32_t node : skin.joints) joints_[node].skins = true;
    }
    for (std::uint32_t node = size(); node-- > 0;) {
        if (joints_[node].parent != none) joints_[joints_[node].parent].size += joints_[node].size;
    }
    order_.resize(size());
    std::uint32_t next_root = 0;
    for (std::uint32_t node = 0; node < size(); ++node) {
        if (joints_[node].parent == none) order_[node] = std::exchange(next_root, next_root + joints_[node].size);
        std::uint32_t next = order_[node] + 1;
        for (const std::uint32_t child : joints_[node].children) {
            order_[child] = std::exchange(next, next + joints_[child].size);
        }
    }
}

bool Skeleton::is_under(std::uint32_t node, std::uint32_t ancestor) const {
    return node != none && ancestor != none && order_[node] > order_[ancestor] &&
           order_[node] < order_[ancestor] + joints_[ancestor].size;
}

std::uint32_t Skeleton::meeting_point(std::uint32_t first, std::uint32_t second) const {
    while (first != none && first != second && !is_under(second, first)) first = joints_[first].parent;
    return first;
}

std::vector<std::uint32_t> Skeleton::path(std::uint32_t ancestor, std::uint32_t node) const {
    std::vector<std::uint32_t> nodes;
    for (; is_under(node, ancestor); node = joints_[node].parent) nodes.push_back(node);
    std::ranges::reverse(nodes);
    return nodes;
}

std::uint32_t Skeleton::main_child(std::uint32_t node) const {
    if (node == none) return none;
    const auto rank = [&](std::uint32_t child) { return std::pair(joints_[child].size, joints_[child].skins); };
    std::uint32_t best = none;
    for (const std::uint32_t child : joints_[node].children) {
        if (joints_[child].may_be_bone && (best == none || rank(child) > rank(best))) best = child;
    }
    return best;
}

std::string short_node_name(std::span<const asset::ModelNode> nodes, std::uint32_t node) {
    // For each node that the tail so far fits, the node at the tail's head.
    std::vector<std::uint32_t> fitting(nodes.size());
    std::iota(fitting.begin(), fitting.end(), 0);
    std::vector<std::string> tail;
    do {
        tail.push_back(nodes[node].name);
        std::erase_if(fitting, [&](std::uint32_t other) { return other == none || nodes[other].name != tail.back(); });
        for (std::uint32_t& other : fitting) other = nodes[other].parent;
        node = nodes[node].parent;
    } while (fitting.size() > 1 && node != none);
    std::ranges::reverse(tail);
    return joined(tail, "/");
}

}  // namespace dh::compiler
