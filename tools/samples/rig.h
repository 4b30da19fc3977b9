#pragma once

#include <string>
#include <string_view>

#include "asset/model.h"
#include "samples/surface.h"

namespace dh::samples {

/// At rest a joint is not turned. `position` is in the figure's frame.
struct Joint {
    std::string name;
    std::uint32_t parent = asset::none;
    Vec3 position{0};
};

struct Influence {
    std::array<std::uint16_t, 4> joints{};
    Vec4 weights{1, 0, 0, 0};
};

/// Which joints move a point.
using Binding = std::function<Influence(Vec3)>;

/// A chain that swings. Its last joint only marks the tip.
struct Spring {
    std::vector<std::string> joints;
    float stiffness = 1;
    float drag = 0.4F;
    float gravity = 0;
    float radius = 0.02F;
};

/// A sphere that every spring keeps out of. `center` is in the figure's frame.
struct Collider {
    std::string joint;
    Vec3 center{0};
    float radius = 0;
};

/// "RightEar" for "LeftEar", and "BlinkRight" for "BlinkLeft"; other names stay as they are.
[[nodiscard]] std::string mirrored_name(std::string name);
inline const Vec3 mirror_x{-1, 1, 1};

/// Only the left side, which is +X, is ever described: adding a "Left" joint or spring adds its mirror image too.
class Rig {
public:
    void add(const std::string& name, const std::string& parent, Vec3 position);
    /// Adds `name`1, `name`2 and so on at `positions` as a spring with the given feel, and binds to them.
    Binding add_spring(const std::string& name, const std::string& parent, const std::vector<Vec3>& positions,
                       Spring feel);
    void add_collider(Collider collider) { colliders_.push_back(std::move(collider)); }

    [[nodiscard]] std::uint16_t index(std::string_view name) const;
    [[nodiscard]] Vec3 position(std::string_view name) const { return joints_[index(name)].position; }
    [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }
    [[nodiscard]] const std::vector<Spring>& springs() const { return springs_; }
    [[nodiscard]] const std::vector<Collider>& colliders() const { return colliders_; }

    [[nodiscard]] Binding rigid(const std::string& joint) const;
    /// Hands the weight from each joint to the next, within `ease` meters to either side of it.
    [[nodiscard]] Binding chain(const std::vector<std::string>& joints, float ease) const;

private:
    std::vector<Joint> joints_;
    std::vector<Spring> springs_;
    std::vector<Collider> colliders_;
};

}  // namespace dh::samples
