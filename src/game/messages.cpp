#include "game/messages.h"

#include "base/text.h"
#include "game/appearance.h"

namespace dh::game {
namespace {

constexpr std::size_t max_notice_size = 4096;
/// An escape takes at most this many bytes for each that it replaces.
constexpr std::size_t escape_growth = 8;
/// Past what an avatar may have, so that a long one gets a refusal and not a dropped link.
constexpr std::size_t max_asked_barcode_size = 2048;
constexpr std::size_t max_advertised_members = 256;
constexpr std::size_t max_blocks = 8;
constexpr std::size_t max_block_size = 512;
constexpr std::uint32_t max_color = 0xFFFFFF;
constexpr float max_speed = 1e5F;
constexpr std::uint16_t stick_steps = 63;
constexpr std::uint16_t angle_steps = 8191;

void describe_vector(Wire& wire, Vec3& vector, float limit) {
    for (int axis = 0; axis < 3; ++axis) wire.real(vector[axis], -limit, limit);
}

void describe_view(Wire& wire, float& yaw, float& pitch) {
    wire.quantized(yaw, 180, angle_steps);
    wire.quantized(pitch, max_pitch, angle_steps);
}

void describe_input(Wire& wire, PawnInput& input) {
    wire.quantized(input.forward, 1, stick_steps);
    wire.quantized(input.right, 1, stick_steps);
    describe_view(wire, input.yaw, input.pitch);
    wire.flag(input.jump);
    wire.flag(input.sprint);
}

void describe_numbers(Wire& wire, std::vector<std::uint32_t>& numbers) {
    wire.list(numbers, max_rows_per_message, [&](std::uint32_t& number) { wire.number(number); });
}

}  // namespace

void Welcome::describe(Wire& wire) {
    wire.number(pawn);
    wire.flag(bulk);
}

void Goodbye::describe(Wire& wire) {
    wire.text(reason, max_notice_size);
}

void RosterRow::describe(Wire& wire) {
    wire.number(pawn);
    wire.text(name, max_name_size);
    wire.number(color, max_color);
}

void Roster::describe(Wire& wire) {
    wire.list(rows, max_rows_per_message);
    describe_numbers(wire, gone);
}

void Inputs::describe(Wire& wire) {
    wire.number(newest);
    wire.list(inputs, max_inputs_per_message, [&](PawnInput& input) { describe_input(wire, input); });
    wire.require(inputs.size() <= newest);
}

PawnInput as_sent(const PawnInput& input) {
    return decode<Inputs>(encode(Inputs{1, {input}})).value().inputs.front();
}

void PawnBlock::describe(Wire& wire) {
    wire.fixed(kind);
    wire.bytes(bytes, max_block_size);
}

void PawnRecord::describe(Wire& wire) {
    wire.number(pawn);
    describe_vector(wire, feet, world_extent);
    describe_view(wire, yaw, pitch);
    wire.flag(on_ground);
    wire.number(asset);
    wire.list(blocks, max_blocks);
}

void Snapshot::describe(Wire& wire) {
    wire.number(tick);
    describe_vector(wire, own.feet, world_extent);
    describe_vector(wire, own.velocity, max_speed);
    describe_view(wire, own.yaw, own.pitch);
    wire.flag(own.on_ground);
    wire.number(acknowledged_input);
    wire.number(acknowledged_appearance);
    wire.list(records, max_records_per_snapshot);
}

void ClientNotice::describe(Wire& wire) {
    wire.text(text, max_notice_size);
}

std::string one_line(const Diagnostic& diagnostic) {
    const std::string text = diagnostic.message + (diagnostic.remedy.empty() ? "" : "; " + diagnostic.remedy);
    return printable(std::string_view(text).substr(0, max_notice_size / escape_growth));
}

void ClientAppearance::describe(Wire& wire) {
    wire.number(color, max_color);
    wire.text(avatar, max_asked_barcode_size);
    wire.flag(offered);
    wire.flag(recolored);
    wire.number(serial);
}

void ClientInfo::describe(Wire& wire) {
    wire.text(name, max_name_size);
    appearance.describe(wire);
    wire.text(password, max_password_size);
}

void AssetRow::describe(Wire& wire) {
    wire.number(index);
    wire.text(barcode, max_barcode_size);
    wire.choice(state, AssetState::ready);
}

void AssetTable::describe(Wire& wire) {
    wire.list(rows, max_rows_per_message);
    describe_numbers(wire, gone);
}

void WornPallets::describe(Wire& wire) {
    wire.number(index);
    wire.text(barcode, max_asked_barcode_size);
    wire.list(members, max_advertised_members, [&](pallet::Advert& member) {
        wire.text(member.id, pallet::max_id_length);
        wire.hash(member.fingerprint);
        wire.number(member.size);
    });
}

}  // namespace dh::game
