#include "cook/gltf/draco.h"

#include <draco/compression/decode.h>

namespace dh::cook::gltf {
namespace {

std::optional<Component> component_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return Component::i8;
    case draco::DT_UINT8:
        return Component::u8;
    case draco::DT_INT16:
        return Component::i16;
    case draco::DT_UINT16:
        return Component::u16;
    case draco::DT_UINT32:
        return Component::u32;
    case draco::DT_FLOAT32:
        return Component::f32;
    default:
        return std::nullopt;
    }
}

/// Null on failure.
std::unique_ptr<draco::Mesh> decode(ByteView bytes) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    try {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return decoded.ok() ? std::move(decoded).value() : nullptr;
    } catch (const std::exception&) {
        // Draco sizes its arrays by the counts that it reads.
        return nullptr;
    }
}

Diagnostic damaged() {
    return invalid("its Draco data is damaged");
}

}  // namespace

Result<DracoMesh> unpack_draco(Document& document, const Json& packing) {
    const std::unique_ptr<draco::Mesh> source = decode(DH_TRY(document.view(packing["bufferView"])));
    if (!source) return damaged();
    DracoMesh mesh;
    for (const JsonMember& member : packing["attributes"].members()) {
        const draco::PointAttribute* attribute = source->GetAttributeByUniqueId(index_in(member.value, none));
        const auto component = attribute != nullptr ? component_of(attribute->data_type()) : std::nullopt;
        if (!component) return damaged();
        const std::size_t width = attribute->num_components();
        const std::size_t stride = width * size_of(*component);
        DH_TRY(document.spend(stride * source->num_points()));
        Bytes& bytes = mesh.storage.emplace_back(stride * source->num_points());
        for (std::uint32_t point = 0; point < source->num_points(); ++point) {
            const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
            if (value.value() >= attribute->size()) return damaged();
            std::memcpy(bytes.data() + point * stride, attribute->GetAddress(value), stride);
        }
        mesh.attributes[member.key] = {bytes.data(), source->num_points(), width, stride, *component};
    }
    DH_TRY(document.spend(sizeof(draco::Mesh::Face) * source->num_faces()));
    for (std::uint32_t face = 0; face < source->num_faces(); ++face) {
        for (const draco::PointIndex& point : source->face(draco::FaceIndex(face))) {
            mesh.indices.push_back(point.value());
        }
    }
    return mesh;
}

}  // namespace dh::cook::gltf
