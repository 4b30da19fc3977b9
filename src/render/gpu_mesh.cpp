#include "render/gpu_mesh.h"

#include <epoxy/gl.h>

#include <algorithm>

#include "render/blocks.h"

namespace dh::render {
namespace {

struct Attribute {
    ByteView values;
    GLint components = 0;
    GLenum type = 0;
    /// Read as integers; the others are read as fractions.
    bool whole = false;
};

/// In the order of their locations in the vertex shader.
std::array<Attribute, 10> attributes_of(const asset::Mesh& mesh) {
    const auto shape_ends = mesh.shape_starts.subspan(mesh.shape_starts.empty() ? 0 : 1);
    return {{
        {std::as_bytes(mesh.positions), 4, GL_UNSIGNED_SHORT},
        {std::as_bytes(mesh.normals), 2, GL_SHORT},
        {std::as_bytes(mesh.tangents), 4, GL_BYTE},
        {std::as_bytes(mesh.uvs[0].values), 2, GL_UNSIGNED_SHORT},
        {std::as_bytes(mesh.uvs[1].values), 2, GL_UNSIGNED_SHORT},
        {std::as_bytes(mesh.colors), 4, GL_UNSIGNED_BYTE},
        {std::as_bytes(mesh.joints), 4, GL_UNSIGNED_SHORT, true},
        {std::as_bytes(mesh.weights), 4, GL_UNSIGNED_BYTE},
        {std::as_bytes(mesh.shape_starts), 1, GL_UNSIGNED_INT, true},
        {std::as_bytes(shape_ends), 1, GL_UNSIGNED_INT, true},
    }};
}

GpuMesh::Anchor find_anchor(const asset::Mesh& mesh, const asset::MeshPart& part) {
    constexpr std::size_t samples = 32;
    const auto indices = mesh.indices.subspan(part.levels.front().first, part.levels.front().count);
    if (indices.empty()) return {};

    Bounds around;
    for (std::size_t at = 0; at < indices.size(); at += indices.size() / samples + 1) {
        around.add(mesh.position(indices[at]));
    }
    if (mesh.joints.empty()) return {around.center()};
    const auto& weights = mesh.weights[indices.front()];
    const auto heaviest = std::max_element(weights.begin(), weights.end()) - weights.begin();
    return {around.center(), mesh.joints[indices.front()][heaviest]};
}

}  // namespace

GpuMesh::GpuMesh(std::shared_ptr<const asset::Mesh> source) : source_(std::move(source)) {
    std::vector<ByteView> arrays;
    for (const Attribute& attribute : attributes_of(*source_)) arrays.push_back(attribute.values);
    add_buffer(vertices_, arrays);
    add_buffer(indices_, std::array{std::as_bytes(source_->indices)});
    if (!source_->shape_deltas.empty()) {
        add_buffer(deltas_, std::array{std::as_bytes(source_->shape_deltas)});
        steps.add([this] {
            delta_texture_ = GlObject(GlObject::Kind::texture);
            glBindTexture(GL_TEXTURE_BUFFER, delta_texture_.id());
            glTexBuffer(GL_TEXTURE_BUFFER, GL_RGB32UI, deltas_.id());
        });
    }
    steps.add([this] {
        describe_vertices();
        for (const asset::MeshPart& part : source_->parts) anchors_.push_back(find_anchor(*source_, part));
    });
}

void GpuMesh::bind() const {
    glBindVertexArray(vertex_array_.id());
    glActiveTexture(GL_TEXTURE0 + shape_deltas_unit);
    glBindTexture(GL_TEXTURE_BUFFER, delta_texture_.id());
}

/// Adds the steps that make `buffer` and fill it with the arrays, end to end.
void GpuMesh::add_buffer(GlObject& buffer, std::span<const ByteView> arrays) {
    std::size_t size = 0;
    for (const ByteView array : arrays) size += array.size();
    steps.add([&buffer, size] {
        buffer = GlObject(GlObject::Kind::buffer);
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.id());
        glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STATIC_DRAW);
    });

    std::size_t offset = 0;
    for (ByteView rest : arrays) {
        while (!rest.empty()) {
            const ByteView piece = rest.first(std::min(rest.size(), upload_step_bytes));
            steps.add([&buffer, offset, piece] {
                glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.id());
                glBufferSubData(GL_COPY_WRITE_BUFFER, offset, piece.size(), piece.data());
            });
            offset += piece.size();
            rest = rest.subspan(piece.size());
        }
    }
}

void GpuMesh::describe_vertices() {
    vertex_array_ = GlObject(GlObject::Kind::vertex_array);
    glBindVertexArray(vertex_array_.id());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());

    GLuint location = 0;
    std::size_t offset = 0;
    for (const Attribute& attribute : attributes_of(*source_)) {
        const auto* start = reinterpret_cast<const void*>(offset);
        if (attribute.whole) {
            glVertexAttribIPointer(location, attribute.components, attribute.type, 0, start);
        } else {
            glVertexAttribPointer(location, attribute.components, attribute.type, GL_TRUE, 0, start);
        }
        if (!attribute.values.empty()) glEnableVertexAttribArray(location);
        offset += attribute.values.size();
        ++location;
    }
}

}  // namespace dh::render
