#pragma once

// The passes of assembly, in the order they run. Each needs those before it to have ended with the load still ok.

#include "asset/assembly/draft.h"

namespace dh::asset::assembly {

/// Makes a node for each of every part's, and for each added record.
void grow_nodes(Draft& draft);
/// Finds each part's rig and its bones.
void map_bones(Draft& draft);
/// Moves, reparents, disables and removes nodes, and folds their components.
void apply_records(Draft& draft);
/// Places each mesh, and indexes slots and shapes.
void gather_meshes(Draft& draft);
/// Chooses materials and shape weights.
void apply_renderers(Draft& draft);
/// Joins garments to their wearers.
void link_armatures(Draft& draft);

/// Writes the nodes and drawables that are left. The passes after it refer to those.
void write_tree(Draft& draft, Object& object);
void write_materials(Draft& draft, Object& object);
/// Colliders, springs and constraints.
void write_motion(Draft& draft, Object& object);
/// The rig, expressions and toggles.
void write_controls(Draft& draft, Object& object);

}  // namespace dh::asset::assembly
