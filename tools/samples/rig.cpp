#include "samples/rig.h"

#include <algorithm>

#include "samples/paint.h"

namespace dh::samples {

std::string mirrored_name(std::string name) {
    const std::size_t side = name.find("Left");
    if (side != std::string::npos) name.replace(side, 4, "Right");
    return name;
}

void Rig::add(const std::string& name, const std::string& parent, Vec3 position) {
    joints_.push_back({name, parent.empty() ? asset::none : index(parent), position});
    if (name.starts_with("Left")) add(mirrored_name(name), mirrored_name(parent), position * mirror_x);
}

Binding Rig::add_spring(const std::string& name, const std::string& parent, const std::vector<Vec3>& positions,
                        Spring feel) {
    std::vector<std::string> bound{parent};
    for (const Vec3 position : positions) {
        feel.joints.push_back(name + std::to_string(bound.size()));
        add(feel.joints.back(), bound.back(), position);
        bound.push_back(feel.joints.back());
    }
    springs_.push_back(feel);
    if (name.starts_with("Left")) {
        for (std::string& joint : feel.joints) joint = mirrored_name(joint);
        springs_.push_back(feel);
    }
    return chain(bound, glm::distance(positions[0], positions[1]) / 2);
}

std::uint16_t Rig::index(std::string_view name) const {
    const auto found = std::ranges::find(joints_, name, &Joint::name);
    DH_ASSERT(found != joints_.end());
    return std::uint16_t(found - joints_.begin());
}

Binding Rig::rigid(const std::string& joint) const {
    return [influence = Influence{{index(joint)}}](Vec3) { return influence; };
}

Binding Rig::chain(const std::vector<std::string>& joints, float ease) const {
    /// The plane where a joint takes over from the one before.
    struct Handover {
        std::uint16_t joint;
        Vec3 origin;
        Vec3 normal;
    };
    std::vector<Handover> handovers;
    for (std::size_t link = 1; link < joints.size(); ++link) {
        const std::size_t ahead = std::min(link + 1, joints.size() - 1);
        const Vec3 bone = position(joints[ahead]) - position(joints[ahead - 1]);
        handovers.push_back({index(joints[link]), position(joints[link]), glm::normalize(bone)});
    }
    return [handovers, ease, first = index(joints[0])](Vec3 point) {
        std::vector<std::pair<float, std::uint16_t>> shares{{1, first}};
        for (const Handover& next : handovers) {
            const float taken = shares.back().first * ramp(glm::dot(point - next.origin, next.normal), -ease, ease);
            shares.back().first -= taken;
            shares.emplace_back(taken, next.joint);
        }
        std::ranges::sort(shares, std::greater());
        shares.resize(4);
        Influence influence{.weights = Vec4(0)};
        for (int place = 0; place < 4 && shares[place].first > 0.004F; ++place) {
            influence.weights[place] = shares[place].first;
            influence.joints[place] = shares[place].second;
        }
        influence.weights /= glm::dot(influence.weights, Vec4(1));
        return influence;
    };
}

}  // namespace dh::samples
