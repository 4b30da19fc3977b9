#pragma once

#include <map>

#include "client/client.h"
#include "render/scene.h"
#include "render/uploader.h"

namespace dh::ui {

/// What each pawn is drawn as: its model, else its stand-in, else a box in its color. A pawn keeps its last look until
/// the next is wholly on the GPU, and a look that no pawn has any more is freed.
class PawnVisuals {
public:
    explicit PawnVisuals(render::Uploader& uploader);

    /// Asks the uploader for what the pawns wear now, and changes over those whose look has arrived.
    void update(std::span<const client::PawnView> pawns);

    /// These take a pawn of the last update.
    [[nodiscard]] render::Instance instance(const client::PawnView& pawn) const;
    /// Visits every vertex.
    [[nodiscard]] render::Subject subject(const client::PawnView& pawn) const;

private:
    struct Look {
        /// The model or stand-in that it was made from; null for the box.
        std::shared_ptr<const void> source;
        std::shared_ptr<const render::GpuObject> object;
        float fit = 1;
        bool tinted = true;
    };
    struct Visual {
        Look shown;
        Look wanted;
        std::uint64_t last_update = 0;
    };

    [[nodiscard]] Look look_of(const avatar::Figure& figure);

    render::Uploader& uploader_;
    Look box_;
    std::map<std::uint32_t, Visual> visuals_;
    std::uint64_t updates_ = 0;
};

}  // namespace dh::ui
