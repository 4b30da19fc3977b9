#include "compiler/workshop.h"

#include <algorithm>

#include "apps/common/core.h"
#include "cook/gltf.h"

namespace dh::test {
namespace {

pallet::Barcode barcode(std::string_view file) {
    return {std::string(file.substr(0, file.find(':'))), std::string(file.substr(file.find(':') + 1))};
}

std::string all_text(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& each : diagnostics) text += describe(each) + '\n';
    return text;
}

}  // namespace

void Workshop::manifest(std::string_view id, std::string_view more, std::string_view version) const {
    put(fmt::format("{}:pallet.dh", id), fmt::format(R"({{ "id": "{}", {} "version": "{}" }})", id, more, version));
}

fs::path Workshop::source(std::string_view file) const {
    return workspace.sources() / pallet::folder_of_id(barcode(file).pallet) / barcode(file).path;
}

void Workshop::put(std::string_view file, std::string_view text) const {
    put_file(source(file), text);
}

void Workshop::put(std::string_view file, ByteView bytes) const {
    put_file(source(file), bytes);
}

bool Workshop::build(compiler::BuildOptions options) {
    options.core = apps::core_pallet();
    report = compiler::build(workspace, options);
    return report.ok();
}

void Workshop::build_cleanly(compiler::BuildOptions options) {
    build(std::move(options));
    if (!codes().empty()) throw std::runtime_error(all_text(report.diagnostics));
}

std::string Workshop::codes() const {
    std::string text;
    for (const Diagnostic& each : report.diagnostics) {
        if (each.severity != Severity::note) text += (text.empty() ? "" : " ") + each.code;
    }
    return text;
}

const Diagnostic& Workshop::said(std::string_view code) const {
    const auto found = std::ranges::find(report.diagnostics, code, &Diagnostic::code);
    if (found == report.diagnostics.end())
        throw std::runtime_error(fmt::format("no {} in:\n{}", code, all_text(report.diagnostics)));
    return *found;
}

const compiler::PalletOutcome& Workshop::outcome(std::string_view id) const {
    const auto found = std::ranges::find(report.pallets, id, &compiler::PalletOutcome::id);
    if (found == report.pallets.end()) throw std::runtime_error(fmt::format("{} was not built", id));
    return *found;
}

asset::Content Workshop::content(std::string_view id) const {
    Diagnostics warnings;
    return asset::Content(must(workspace.open_closure(id, apps::core_pallet(), warnings)));
}

bool Workshop::packed(std::string_view file) const {
    return content(barcode(file).pallet).size_of(barcode(file)).has_value();
}

Bytes Workshop::bytes(std::string_view file) const {
    return must(content(barcode(file).pallet).read(barcode(file)));
}

cook::Image Workshop::image(std::string_view file) const {
    return must(cook::decode_image(bytes(file)));
}

Json Workshop::folded(std::string_view file) const {
    return asset::without_nulls(must(load_definition(content(barcode(file).pallet), barcode(file))));
}

asset::Object Workshop::object(std::string_view file) const {
    Diagnostics problems;
    asset::Object loaded = must(load_object(content(barcode(file).pallet), barcode(file), problems));
    if (!problems.empty()) throw std::runtime_error(all_text(problems));
    return loaded;
}

Bytes png(cook::Pixel color, std::uint32_t width, std::uint32_t height) {
    cook::Image image(width, height);
    std::ranges::fill(image.pixels(), color);
    return encode_png(image);
}

Bytes tga(cook::Pixel color) {
    const std::array<std::uint8_t, 22> file{0, 0, 2, 0, 0, 0,  0, 0,        0,        0,        0,
                                            0, 1, 0, 1, 0, 32, 8, color[2], color[1], color[0], color[3]};
    return Bytes(std::as_bytes(std::span(file)));
}

Bytes psd(cook::Pixel color) {
    std::array<std::uint8_t, 43> file{'8', 'B', 'P', 'S', 0, 1, 0, 0, 0, 0, 0, 0, 0,
                                      3,   0,   0,   0,   1, 0, 0, 0, 1, 0, 8, 0, 3};
    std::copy_n(color.begin(), 3, file.end() - 3);
    return Bytes(std::as_bytes(std::span(file)));
}

Bytes triangles_glb() {
    cook::Scene scene;
    scene.slots = {{"Skin", Json::object()}};
    scene.meshes = {{"Triangle", {{.slot = 0, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}}}}};
    scene.nodes = {{"Root"}, {"Body", 0, {}, 0}, {"Extra", 0, {{2, 0, 0}}, 0}};
    return must(write_glb(scene));
}

}  // namespace dh::test
