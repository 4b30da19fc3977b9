#pragma once

// What a client and a server say to each other. Inputs and snapshots travel unreliably, and the rest in order.
// docs/protocol.md gives the sequence.

#include "base/wire.h"
#include "game/movement.h"
#include "pallet/advert.h"

namespace dh::game {

/// Neither is used twice by one server, so a late packet cannot name the wrong thing.
using PawnId = std::uint32_t;
using AssetIndex = std::uint32_t;
inline constexpr AssetIndex no_asset = 0;

inline constexpr std::size_t max_rows_per_message = 128;
inline constexpr std::size_t max_inputs_per_message = 32;
/// So that a snapshot fits one datagram.
inline constexpr std::size_t max_records_per_snapshot = 48;

/// Sent after the roster and the asset table, so a client that has it knows the whole room.
struct Welcome {
    static constexpr std::uint8_t kind = 1;
    PawnId pawn = 0;
    /// Whether the server has a bulk channel.
    bool bulk = false;

    void describe(Wire& wire);
};

/// Why the server is about to end the link.
struct Goodbye {
    static constexpr std::uint8_t kind = 2;
    std::string reason;

    void describe(Wire& wire);
};

struct RosterRow {
    PawnId pawn = 0;
    std::string name;
    /// 0xRRGGBB
    std::uint32_t color = 0;

    void describe(Wire& wire);
};

/// Players who came or changed, and players who left.
struct Roster {
    static constexpr std::uint8_t kind = 3;
    std::vector<RosterRow> rows;
    std::vector<PawnId> gone;

    void describe(Wire& wire);
};

/// The newest inputs that the server has not acknowledged, oldest first, so that a lost packet costs nothing.
struct Inputs {
    static constexpr std::uint8_t kind = 4;
    /// The number of the last one. They count from 1.
    std::uint32_t newest = 0;
    std::vector<PawnInput> inputs;

    void describe(Wire& wire);
};

/// The input as it will arrive, which is what a client must predict with.
[[nodiscard]] PawnInput as_sent(const PawnInput& input);

/// Optional data about a pawn. A reader skips the kinds that it does not know.
struct PawnBlock {
    std::uint8_t kind = 0;
    Bytes bytes;

    void describe(Wire& wire);
};

struct PawnRecord {
    PawnId pawn = 0;
    Vec3 feet{0};
    float yaw = 0;
    float pitch = 0;
    bool on_ground = true;
    AssetIndex asset = no_asset;
    std::vector<PawnBlock> blocks;

    void describe(Wire& wire);
};

/// Some of the pawns at one tick. It stands alone, and a pawn's absence means nothing.
struct Snapshot {
    static constexpr std::uint8_t kind = 5;
    std::uint32_t tick = 0;
    /// The receiver's pawn, exactly, after the input of that number.
    PawnState own;
    std::uint32_t acknowledged_input = 0;
    /// The `serial` of the receiver's latest appearance that the records reflect.
    std::uint32_t acknowledged_appearance = 0;
    std::vector<PawnRecord> records;

    void describe(Wire& wire);
};

struct ClientNotice {
    static constexpr std::uint8_t kind = 18;
    std::string text;

    void describe(Wire& wire);
};

/// A message and its remedy on one line, fit for a notice or a goodbye.
[[nodiscard]] std::string one_line(const Diagnostic& diagnostic);

struct ClientAppearance {
    static constexpr std::uint8_t kind = 19;
    std::uint32_t color = 0;
    /// Empty for no avatar. The receiver checks it.
    std::string avatar;
    /// `WornPallets` follows. If not, the server looks in its own workspace.
    bool offered = false;
    /// Only the color has changed, so the avatar is not looked for again.
    bool recolored = false;
    std::uint32_t serial = 0;

    void describe(Wire& wire);
};

/// A client's first message.
struct ClientInfo {
    static constexpr std::uint8_t kind = 20;
    std::string name;
    ClientAppearance appearance;
    std::string password;

    void describe(Wire& wire);
};

enum class AssetState : std::uint8_t {
    /// The server is fetching or checking it.
    pending,
    /// Nobody has it.
    missing,
    /// `WornPallets` follows, and the server serves them.
    ready,
};

/// A row never changes: other bytes under one barcode are another row.
struct AssetRow {
    AssetIndex index = no_asset;
    std::string barcode;
    AssetState state = AssetState::pending;

    void describe(Wire& wire);
};

struct AssetTable {
    static constexpr std::uint8_t kind = 21;
    std::vector<AssetRow> rows;
    std::vector<AssetIndex> gone;

    void describe(Wire& wire);
};

/// Either way it means: this avatar is made of these pallets, so pull what you lack.
struct WornPallets {
    static constexpr std::uint8_t kind = 32;
    /// From the server, the row that this completes.
    AssetIndex index = no_asset;
    std::string barcode;
    /// Dependencies first. The receiver checks them.
    std::vector<pallet::Advert> members;

    void describe(Wire& wire);
};

/// A `Roster` or an `AssetTable` of any length, as encoded messages that each keep to the limit.
template <class Table>
[[nodiscard]] std::vector<Bytes> encode_table(const Table& table) {
    const auto page_of = [](const auto& items, std::size_t first) {
        const auto at = [&](std::size_t index) { return items.begin() + std::min(index, items.size()); };
        return std::vector(at(first), at(first + max_rows_per_message));
    };
    std::vector<Bytes> messages;
    for (std::size_t first = 0; first < std::max(table.rows.size(), table.gone.size()); first += max_rows_per_message) {
        messages.push_back(encode(Table{page_of(table.rows, first), page_of(table.gone, first)}));
    }
    return messages;
}

}  // namespace dh::game
