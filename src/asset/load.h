#pragma once

#include "asset/definitions.h"
#include "asset/object.h"
#include "asset/stand_in.h"

namespace dh::asset {

/// Each is checked before the memory is taken. The defaults are far above any real avatar.
struct LoadLimits {
    std::uint64_t decoded_bytes = 4 * gib;
    std::uint64_t triangles = 50'000'000;
    std::uint32_t nodes = 200'000;
    /// Of every instance: one for each vertex that each shape moves.
    std::uint64_t shape_deltas = 200'000'000;
    /// How deep added objects may nest.
    std::uint32_t nesting = 16;
    /// Bounds the time and memory of assembly itself, whatever multiplies it: a step is about one value, node or joint
    /// visited. A heavy avatar takes some tens of thousands.
    std::uint64_t steps = 8'000'000;
};

struct LoadOptions {
    LoadLimits limits;
    /// Off leaves every texture null and unread.
    bool textures = true;
};

/// The one load check, and the loader: the compiler, the server and the client all call this, on content that anyone
/// may have written. `barcode` names a `.dh-avatar`, a `.dh-obj`, a model, or a `.dh-map` (its geometry and placed
/// objects). What cannot be found (a node, slot, shape, material, texture or added object) goes to `problems`, at the
/// origin of the value that named it, and the rest loads. Damaged content, an entry not here yet, a limit, or the lack
/// of every model that it names fails the load.
[[nodiscard]] Result<Object> load_object(const Content& content, const pallet::Barcode& barcode, Diagnostics& problems,
                                         const LoadOptions& options = {});

/// The cooked entries that loading would read, and so all that a viewer must fetch past the definitions. Which textures
/// a model's own materials need is known only once the model is here, so fetch these and ask again until none is new.
[[nodiscard]] Result<std::vector<pallet::Barcode>> entries_to_draw(const Content& content,
                                                                   const pallet::Barcode& barcode,
                                                                   const LoadLimits& limits = {});

/// The stand-ins of every model that the object names, joined. Reads definitions and stand-ins alone. One that does not
/// parse is a warning and is left out.
[[nodiscard]] Result<StandIn> load_stand_in(const Content& content, const pallet::Barcode& barcode,
                                            Diagnostics& warnings);

/// A model's bounds, from the header of its stand-in. Never opens the model.
[[nodiscard]] Result<Bounds> read_model_bounds(const Content& content, const pallet::Barcode& model);
/// What a build writes as `measuredPlacements`, so that `load_stand_in` puts a hat on the head without the skeleton: a
/// matrix of 16 numbers for each of `object.placements`. Null if there are none.
[[nodiscard]] Json measured_placements(const Object& object);

/// From a folded avatar definition: `eyeHeight`, else `measuredEyeHeight`, else 0.
[[nodiscard]] float stated_eye_height(const Json& definition);
/// From the rig's view position, else the eye bones, else what a blink moves, else the head, else the bounds. Positive.
[[nodiscard]] float measure_eye_height(const Object& object);

}  // namespace dh::asset
