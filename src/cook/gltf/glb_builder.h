#pragma once

#include "cook/gltf/document.h"

namespace dh::cook::gltf {

/// What a buffer view is bound as, with glTF's own numbers.
enum class Binding : std::uint16_t { nothing = 0, vertices = 34962, indices = 34963 };

/// Gathers a GLB's JSON and its one buffer.
class GlbBuilder {
public:
    /// Appends to a top-level list, and gives the item's index.
    std::size_t add(std::string_view list, Json item);
    std::size_t add_view(ByteView bytes, Binding binding = Binding::nothing);

    /// An accessor for `values`, in a view of their own. It is not added yet.
    template <class Value>
    [[nodiscard]] Json accessor(const std::vector<Value>& values, Component component, Binding binding) {
        Json described = describe_rows(values.size(), sizeof(Value) / size_of(component), component);
        described.set("bufferView", add_view(std::as_bytes(std::span(values)), binding));
        return described;
    }
    [[nodiscard]] static Json describe_rows(std::size_t count, std::size_t width, Component component);

    /// Puts `value` among the extensions of `holder`, and declares the extension.
    void extend(Json& holder, std::string_view extension, Json value);

    [[nodiscard]] Result<Bytes> finish(const std::function<void(Json&)>& amend);

    Json root = Json::object({{"asset", Json::object({{"version", "2.0"}, {"generator", "DigitalHeaven"}})}});

private:
    ByteWriter buffer_;
};

/// Adds the scene's images and materials. Gives how many UV sets each slot's material needs.
[[nodiscard]] Result<std::vector<std::size_t>> write_materials(const Scene& scene, GlbBuilder& glb);

}  // namespace dh::cook::gltf
