#pragma once

#include <gtest/gtest.h>

#include "asset/load.h"
#include "compiler/build.h"
#include "cook/image.h"
#include "support/places.h"

namespace dh::test {

/// A workspace to write sources into, build, and read back as the engine would. `file` is always a barcode's text.
class Workshop : public testing::Test {
protected:
    /// `more` is further members of the manifest, each followed by a comma.
    void manifest(std::string_view id, std::string_view more = "", std::string_view version = "1.0.0") const;
    [[nodiscard]] fs::path source(std::string_view file) const;
    void put(std::string_view file, std::string_view text) const;
    void put(std::string_view file, ByteView bytes) const;

    /// Builds, and keeps the report.
    bool build(compiler::BuildOptions options = {});
    /// Fails the test, showing why, unless the build has no error or warning.
    void build_cleanly(compiler::BuildOptions options = {});
    /// The codes of the last build's errors and warnings, joined by spaces.
    [[nodiscard]] std::string codes() const;
    /// The last build's first diagnostic with this code; throws if there is none.
    [[nodiscard]] const Diagnostic& said(std::string_view code) const;
    [[nodiscard]] const compiler::PalletOutcome& outcome(std::string_view id) const;

    [[nodiscard]] asset::Content content(std::string_view id) const;
    [[nodiscard]] bool packed(std::string_view file) const;
    [[nodiscard]] Bytes bytes(std::string_view file) const;
    [[nodiscard]] cook::Image image(std::string_view file) const;
    [[nodiscard]] Json folded(std::string_view file) const;
    /// Throws on any problem.
    [[nodiscard]] asset::Object object(std::string_view file) const;

    TempFolder folder;
    pallet::Workspace workspace{folder.path()};
    compiler::BuildReport report;
};

[[nodiscard]] Bytes png(cook::Pixel color, std::uint32_t width = 4, std::uint32_t height = 4);
/// An uncompressed TGA or PSD of one pixel.
[[nodiscard]] Bytes tga(cook::Pixel color);
[[nodiscard]] Bytes psd(cook::Pixel color);
/// Nodes Root, Root/Body and Root/Extra; the two each draw a triangle 1 m tall with the slot "Skin".
[[nodiscard]] Bytes triangles_glb();

}  // namespace dh::test
