// Colliders, springs and constraints.

#include <algorithm>

#include "asset/assembly/passes.h"

namespace dh::asset::assembly {
namespace {

/// How far a bone with no child reaches, in meters, as in VRM 0.x.
constexpr float leaf_length = 0.07F;

/// A name, or a list of them.
std::span<const Json> names_in(const Json& value) {
    return value.is_string() ? std::span(&value, 1) : value.items();
}

SpringJoint with_settings(SpringJoint joint, const Json& settings) {
    joint.stiffness = settings["stiffness"].real(joint.stiffness);
    joint.drag = settings["drag"].real(joint.drag);
    joint.gravity = to_vec3(settings["gravity"], joint.gravity);
    joint.radius = settings["radius"].real(joint.radius);
    return joint;
}

class SpringWriter {
public:
    SpringWriter(Draft& draft, Object& object) : draft_(draft), object_(object), swings_(draft.nodes.size()) {}

    void run() {
        for (const DraftNode& node : draft_.nodes) {
            if (node.removed || node.index == none) continue;
            for (const Json* collider : node.components("dh.springCollider")) add_collider(node, *collider);
        }
        groups_.sort();
        // Lists of joints first, since a spring that takes all below it must leave those alone.
        for (const bool listed : {true, false}) {
            for (std::uint32_t node = 0; node < draft_.nodes.size() && draft_.loading.ok(); ++node) {
                if (draft_.nodes[node].removed) continue;
                for (const Json* spring : draft_.nodes[node].components("dh.springBone")) {
                    if ((*spring)["joints"].items().empty() != listed) add_spring(node, *spring);
                }
            }
        }
        std::sort(object_.springs.begin(), object_.springs.end(),
                  [](const SpringChain& a, const SpringChain& b) { return a.joints[0].node < b.joints[0].node; });
    }

private:
    void add_collider(const DraftNode& node, const Json& collider) {
        for (const Json& group : names_in(collider["group"])) {
            groups_.add(group.text(), node.part, object_.colliders.size());
        }
        object_.colliders.push_back(
            {.node = node.index,
             .offset = to_vec3(collider["offset"]),
             .tail = collider["tail"].is_array() ? std::optional(to_vec3(collider["tail"])) : std::nullopt,
             .radius = collider["radius"].real()});
    }

    /// A group is the spring's own part's, else anyone's: a skirt may name its wearer's legs.
    std::vector<std::uint32_t> colliders_of(const Json& spring, std::uint32_t part) {
        const IndexRange everyone{0, std::uint32_t(draft_.scopes.size())};
        std::vector<std::uint32_t> colliders;
        for (const Json& group : names_in(spring["colliders"])) {
            auto found = groups_.find(group.text(), {part, 1});
            if (found.empty()) found = groups_.find(group.text(), everyone);
            if (found.empty()) {
                draft_.loading.report_unknown(
                    warning("unknownColliderGroup", "no collider is in the group \"{}\"", group.text())
                        .at(group.origin),
                    group.text(), [&] { return groups_.names(everyone); });
            }
            if (!draft_.loading.spend(found.size())) break;
            for (const NameIndex::Entry& entry : found) colliders.push_back(entry.item);
        }
        std::sort(colliders.begin(), colliders.end());
        colliders.erase(std::unique(colliders.begin(), colliders.end()), colliders.end());
        return colliders;
    }

    void add_spring(std::uint32_t node, const Json& spring) {
        const std::uint32_t part = draft_.nodes[node].part;
        const SpringChain shared{.center = draft_.written(draft_.find_outward(spring["center"], part)),
                                 .colliders = colliders_of(spring, part)};
        if (!spring["joints"].items().empty()) {
            add_listed(spring, shared, part);
        } else if (node == 0) {
            draft_.loading.report(error("misplacedSpring", "a dh.springBone on the object itself has no node to swing")
                                      .at(spring.origin)
                                      .with_remedy(R"(put it in a record of "children", or list its "joints")"));
        } else {
            add_all_below(node, with_settings({}, spring), shared);
        }
    }

    [[nodiscard]] bool stands(std::uint32_t node) const {
        return node != none && !draft_.nodes[node].removed && draft_.nodes[node].merged_into == none;
    }

    void add_joint(SpringChain& chain, SpringJoint joint, std::uint32_t node, std::uint32_t next) {
        swings_[node] = true;
        joint.node = draft_.nodes[node].index;
        joint.tail = next == none ? leaf_tail(node) : tail_at(node, next);
        chain.joints.push_back(joint);
        chain.tip = next == none ? none : draft_.nodes[next].index;
    }

    [[nodiscard]] Vec3 tail_at(std::uint32_t node, std::uint32_t next) const {
        Vec4 tail(0, 0, 0, 1);
        for (; next != node; next = draft_.nodes[next].parent) tail = draft_.nodes[next].local.matrix() * tail;
        return std::isfinite(glm::length(tail)) ? Vec3(tail) : Vec3(0);
    }

    /// Carries on in the direction from the parent.
    [[nodiscard]] Vec3 leaf_tail(std::uint32_t node) const {
        const Mat4 world = draft_.world(node);
        const Vec3 along(world[3] - draft_.world(draft_.nodes[node].parent)[3]);
        const Vec3 direction = std::isnormal(glm::length(along)) ? glm::normalize(along) : Vec3(0, -1, 0);
        const Vec3 tail(inverse_or_identity(world) * Vec4(direction * leaf_length, 0));
        return std::isfinite(glm::length(tail)) ? tail : Vec3(0);
    }

    void add_chain(SpringChain chain) {
        // Each joint is tested against each collider on every step.
        if (!draft_.loading.spend((1 + chain.joints.size()) * (1 + chain.colliders.size()))) return;
        if (!chain.joints.empty()) object_.springs.push_back(std::move(chain));
    }

    void add_listed(const Json& spring, SpringChain chain, std::uint32_t part) {
        const SpringJoint defaults = with_settings({}, spring);
        std::uint32_t last = none;
        SpringJoint joint;
        for (const Json& listed : spring["joints"].items()) {
            const Json& path = listed["path"];
            const std::uint32_t node = draft_.find_outward(path, part);
            if (!stands(node) || !draft_.loading.ok()) continue;
            if (last != none && (node == last || !draft_.is_within(node, last))) {
                draft_.loading.report(warning("brokenSpring",
                                              R"(the joint "{}" is not below "{:.200}", so the chain ends there)",
                                              path.text(), draft_.nodes[last].name)
                                          .at(path.origin)
                                          .with_remedy("list one chain, from its root to its tip"));
                break;
            }
            if (last != none && swings_[last]) {
                draft_.loading.report(warning("sharedSpringJoint",
                                              "\"{:.200}\" is in two springs; the first one moves it",
                                              draft_.nodes[last].name)
                                          .at(spring.origin));
            } else if (last != none) {
                add_joint(chain, joint, last, node);
            }
            last = node;
            joint = with_settings(defaults, listed);
        }
        add_chain(std::move(chain));
    }

    /// A chain follows first children, and each other child starts its own. What is added below, or has a spring of
    /// its own, only rides along.
    void add_all_below(std::uint32_t root, const SpringJoint& joint, const SpringChain& shared) {
        const auto is_free = [&](std::uint32_t node) {
            return node == root || draft_.nodes[node].components("dh.springBone").empty();
        };
        std::vector<std::uint32_t> starts{root};
        while (!starts.empty() && draft_.loading.ok()) {
            std::uint32_t node = starts.back();
            starts.pop_back();
            SpringChain chain = shared;
            while (stands(node) && !swings_[node] && is_free(node)) {
                std::uint32_t next = none;
                for (const std::uint32_t child : draft_.nodes[node].children) {
                    if (!stands(child) || draft_.nodes[child].part != draft_.nodes[root].part) continue;
                    if (next != none) starts.push_back(child);
                    if (next == none) next = child;
                }
                add_joint(chain, joint, node, next);
                node = next;
            }
            add_chain(std::move(chain));
        }
    }

    Draft& draft_;
    Object& object_;
    /// Owners are parts, and items the object's colliders.
    NameIndex groups_;
    std::vector<bool> swings_;
};

Constraint read_constraint(const Json& component, std::uint32_t node, std::uint32_t from) {
    Constraint constraint{.node = node, .from = from, .weight = std::clamp(component["weight"].real(1), 0.0F, 1.0F)};
    if (component["kind"].text() == "roll") constraint.kind = ConstraintKind::roll;
    if (component["kind"].text() == "aim") constraint.kind = ConstraintKind::aim;
    const std::string_view axis = component["axis"].text("x");
    constraint.axis =
        Vec3(axis.ends_with('x'), axis.ends_with('y'), axis.ends_with('z')) * (axis.starts_with('-') ? -1.0F : 1.0F);
    return constraint;
}

void write_constraints(const Draft& draft, Object& object) {
    std::map<std::uint32_t, std::pair<Constraint, Origin>> waiting;
    for (const DraftNode& node : draft.nodes) {
        if (node.removed || node.index == none || node.merged_into != none) continue;
        for (const Json* component : node.components("dh.constraint")) {
            const std::uint32_t from = draft.written(draft.find_outward((*component)["from"], node.part));
            if (from == none) continue;
            if (waiting.try_emplace(node.index, read_constraint(*component, node.index, from), component->origin)
                    .second)
                continue;
            draft.loading.report(
                warning("extraConstraint", "\"{:.200}\" has two constraints; the first is used", node.name)
                    .at(component->origin));
        }
    }
    // Follows each `from` to its end, and writes that run backward.
    while (!waiting.empty()) {
        std::vector<Constraint> run;
        std::set<std::uint32_t> in_run;
        for (auto next = waiting.begin(); next != waiting.end();) {
            const auto [constraint, origin] = next->second;
            waiting.erase(next);
            in_run.insert(constraint.node);
            if (in_run.contains(constraint.from)) {
                draft.loading.report(error("constraintCycle", "the constraint on \"{}\" follows itself in the end",
                                           object.nodes[constraint.node].name)
                                         .at(origin));
                break;
            }
            run.push_back(constraint);
            next = waiting.find(constraint.from);
        }
        object.constraints.insert(object.constraints.end(), run.rbegin(), run.rend());
    }
}

}  // namespace

void write_motion(Draft& draft, Object& object) {
    SpringWriter(draft, object).run();
    write_constraints(draft, object);
}

}  // namespace dh::asset::assembly
