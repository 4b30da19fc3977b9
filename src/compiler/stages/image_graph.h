#pragma once

#include "compiler/stages/job.h"
#include "cook/image.h"

namespace dh::compiler {

/// A pallet's images as recipes and sidecars make them. An image is named by a recipe's form of reference: "/" and its
/// source path, or a barcode. Safe to share between threads.
class ImageGraph {
public:
    explicit ImageGraph(Job& job);

    /// A hash of all that the image's pixels depend on. Fails if recipes go in a circle.
    [[nodiscard]] Result<Hash> key_of(std::string_view name);
    /// Call only after `key_of` has succeeded.
    [[nodiscard]] Result<cook::Image> pixels_of(std::string_view name) const;

    /// Whether the file's own bytes are not what is packed.
    [[nodiscard]] bool needs_converting(const SourceFile& file) const;

private:
    [[nodiscard]] const SourceFile* file_of(std::string_view name) const;
    [[nodiscard]] Result<Hash> key_of(std::string_view name, std::vector<std::string>& chain);
    [[nodiscard]] Result<cook::Image> input(const Json& reference) const;
    [[nodiscard]] Result<cook::Image> pack(const Json& recipe) const;
    [[nodiscard]] bool is_srgb(const SourceFile& file) const;

    Job& job_;
    /// Images that materials use, but never as a color.
    std::set<std::string> data_images_;
};

}  // namespace dh::compiler
