#pragma once

// Makes an avatar stand as the engine expects. Each step is baked into the scene; all but the first keep every index.

#include "asset/bones.h"
#include "cook/scene.h"

namespace dh::compiler {

/// Rigify ties its deforming bones together by constraints, which no file carries, so its limbs arrive loose from the
/// spine. This hangs them from it, where they are. True if any moved, and then the nodes have new indices.
bool join_rigify_bones(cook::Scene& scene);

/// Where the file was saved in mid-stride, returns the skeleton to the pose that it was skinned in. True if it did.
bool undo_action_pose(cook::Scene& scene, const asset::BoneMap& bones);

/// Moves even scales out of the joints, such as an exporter's 100 or 0.01, so that lengths in a joint's frame are
/// meters.
void unscale_joints(cook::Scene& scene);

/// The quarter turns that bring a humanoid's head up and its left side to +X. None where the bones do not tell.
[[nodiscard]] Mat3 turn_to_front(const cook::Scene& scene, const asset::BoneMap& bones);

/// Turns the vertices and every node's frame by quarter turns, so that a node with no rotation still has none.
void turn_scene(cook::Scene& scene, const Mat3& turn);

/// Puts the soles, or with no feet the lowest point, at height 0, and hips that are far off over the origin.
void stand_on_floor(cook::Scene& scene, const asset::BoneMap& bones);

}  // namespace dh::compiler
