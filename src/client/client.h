#pragma once

// The whole client but for its window: a window, `--render` and `--headless` all call `update` and read `pawns`. One
// thread owns it. Units and angles are those of game/movement.h.

#include "avatar/figure.h"
#include "base/identity.h"
#include "client/controls.h"
#include "client/settings.h"
#include "game/console.h"
#include "game/movement.h"
#include "pallet/workspace.h"

namespace dh::client {

struct Options {
    fs::path home;
    pallet::Workspace workspace;
    pallet::PalletPtr core;
    Identity identity;
    Settings settings;
    /// Given each line that the console answers with.
    std::function<void(std::string_view)> output;
};

/// One pawn as it is to be drawn now.
struct PawnView {
    std::uint32_t id = 0;
    std::string name;
    /// sRGB, for its box and its stand-in.
    Vec3 color{1};
    bool own = false;

    /// One's own is predicted, and the others are interpolated.
    Vec3 feet{0};
    Vec3 velocity{0};
    float yaw = 0;
    float pitch = 0;
    bool on_ground = true;
    float scale = 1;

    /// The barcode that it wears, or empty.
    std::string avatar;
    /// Of the avatar's own pallet, once the server holds it.
    std::optional<Hash> fingerprint;
    /// With neither model nor stand-in, the pawn is a box. During a swap this is still the model being replaced.
    avatar::Figure figure;
    /// The figure is drawn at `fit * scale`, turned by `yaw + game::asset_forward_yaw`.
    float fit = 1;
    /// The figure will yet change: the avatar is being uploaded, downloaded or loaded.
    bool loading = false;
    /// The figure is the last avatar's model, kept up while this one loads or because it would not.
    bool outdated = false;
};

class Client {
public:
    explicit Client(Options options);
    /// Says goodbye to the server, and stops what is under way.
    ~Client();

    /// Leaves the current server and starts to join "HOST[:PORT][#KEY]". If the first join of a launch fails, so does
    /// the client (see `exit_status`); a later failure is a notice.
    [[nodiscard]] Result<> connect(std::string_view address, std::string password = {});
    void disconnect();

    /// Call every frame, or every few milliseconds. `now` is `steady_seconds()`. Never waits.
    void update(double now, const Controls& controls = {});

    /// In a world, with one's own pawn placed.
    [[nodiscard]] bool joined() const;
    /// In order of joining. Good until the next update.
    [[nodiscard]] std::span<const PawnView> pawns() const;
    /// Null unless joined.
    [[nodiscard]] const PawnView* own_pawn() const;
    /// What the player should be told, oldest first; each is also logged. Only the latest few hundred are kept, and
    /// `notice_count` counts them all.
    [[nodiscard]] std::span<const std::string> notices() const;
    [[nodiscard]] std::size_t notice_count() const;
    void notify(std::string_view text);

    /// Takes `--exec`, typed lines and more verbs. `update` runs it, except while a join is under way.
    [[nodiscard]] game::Console& console();
    /// No join is under way, and the console has nothing left to run.
    [[nodiscard]] bool idle() const;
    /// Set once the program should end: `quit`, the script's time-out, or a first join that failed. Why is logged.
    [[nodiscard]] std::optional<int> exit_status() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace dh::client
