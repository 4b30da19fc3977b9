#pragma once

// What definitions alone say of an object: which models it is made of, and what adds what.

#include "asset/assembly/loading.h"

namespace dh::asset::assembly {

/// The object itself, or one use of something that a record adds.
struct Part {
    /// Never null. A bare model or a map is restated as an object; what was removed or is missing is an empty one.
    std::shared_ptr<const Json> definition;
    /// Indexes the plan's models, or `none`.
    std::uint32_t model = none;
    /// The part that added it, and the record that did; `none` and null for the first.
    std::uint32_t owner = none;
    const Json* record = nullptr;
    /// The parts that its own records add, in their order.
    std::vector<std::uint32_t> added;
    /// Whether something in it was removed or is missing, so that a name that finds nothing may not be a mistake.
    bool partial = false;
};

struct PlannedModel {
    pallet::Barcode file;
    Origin named_at;
};

struct Plan {
    /// Folded, as authored. Empty for a bare model.
    std::shared_ptr<const Json> definition;
    /// Each is followed by all that it adds.
    std::vector<Part> parts;
    /// Each once.
    std::vector<PlannedModel> models;
    License license;

    void mark_partial(std::uint32_t part);
    /// The paths of the records that lead to a part.
    [[nodiscard]] std::string path_of(std::uint32_t part) const;
};

[[nodiscard]] Result<Plan> make_plan(Loading& loading, const pallet::Barcode& barcode);

/// The textures that the definitions alone show will be drawn: those of each slot that is given a material once, so
/// long as no record hides or removes a node.
[[nodiscard]] std::vector<TextureUse> foreseen_textures(Loading& loading, const Plan& plan);

/// `transform` with whichever of position, rotation and scale the record gives.
[[nodiscard]] Transform placed_by(const Json& record, Transform transform = {});

/// The node that an added record hangs on: its `parent`, else the front of its path. Empty for its owner's root.
[[nodiscard]] std::string_view parent_named_by(const Json& record);

}  // namespace dh::asset::assembly
