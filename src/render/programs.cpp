#include "render/programs.h"

#include <epoxy/gl.h>

#include "render/blocks.h"

namespace dh::render {
namespace {

#include "shader_text.inc"

/// In the order of `Surface`.
constexpr std::array surface_defines{"#define PBR\n", "#define TOON\n", "#define UNLIT\n",
                                     "#define TOON\n#define OUTLINE\n", "#define SHADOW\n"};

std::string channel_declarations() {
    std::string text = fmt::format("const int channel_count = {};\n", asset::channels.size());
    for (std::size_t index = 0; index < asset::channels.size(); ++index) {
        text += fmt::format("uniform sampler2D {0}_map;\nconst int {0}_channel = {1};\n", asset::channels[index].key,
                            index);
    }
    return text;
}

Diagnostic refused(const char* driver_log) {
    return error("shaderRefused", "the graphics driver refused a shader: {}", driver_log)
        .with_remedy("update the graphics driver");
}

Result<> attach(GLuint program, GLenum stage, const std::string& body) {
    const std::array<const char*, 3> sources{"#version 410 core\n", frame_glsl, body.c_str()};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sources.size(), sources.data(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It lives on until its program goes.

    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled != 0) return {};
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    return refused(log.data());
}

/// GLSL 410 cannot say in its source where blocks and samplers are bound.
void assign_bindings(GLuint program) {
    const auto block = [program](const char* name, GLuint binding) {
        const GLuint index = glGetUniformBlockIndex(program, name);
        if (index != GL_INVALID_INDEX) glUniformBlockBinding(program, index, binding);
    };
    block("Frame", frame_binding);
    block("Draw", draw_binding);
    block("Material", material_binding);

    const auto sampler = [program](const std::string& name, std::size_t unit) {
        glProgramUniform1i(program, glGetUniformLocation(program, name.c_str()), GLint(unit));
    };
    for (std::size_t unit = 0; unit < asset::channels.size(); ++unit) {
        sampler(fmt::format("{}_map", asset::channels[unit].key), unit);
    }
    sampler("shadow_map", shadow_unit);
    sampler("matrices", matrices_unit);
    sampler("shape_weights", shape_weights_unit);
    sampler("shape_deltas", shape_deltas_unit);
}

Result<GlObject> link(const std::string& shared, const char* vertex, const char* fragment) {
    GlObject program(GlObject::Kind::program);
    DH_TRY(attach(program.id(), GL_VERTEX_SHADER, shared + vertex));
    DH_TRY(attach(program.id(), GL_FRAGMENT_SHADER, shared + light_glsl + fragment));
    glLinkProgram(program.id());

    GLint linked = 0;
    glGetProgramiv(program.id(), GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, 1024> log{};
        glGetProgramInfoLog(program.id(), log.size(), nullptr, log.data());
        return refused(log.data());
    }
    assign_bindings(program.id());
    return program;
}

}  // namespace

Result<Programs> Programs::build() {
    Programs programs;
    programs.backdrop_ = DH_TRY(link("", backdrop_vert, backdrop_frag));
    const std::string declarations = channel_declarations() + surface_glsl;
    for (std::size_t surface = 0; surface < surface_defines.size(); ++surface) {
        const std::string shared = surface_defines[surface] + declarations;
        programs.meshes_[surface][0] = DH_TRY(link(shared, mesh_vert, mesh_frag));
        programs.meshes_[surface][1] = DH_TRY(link("#define MASKED\n" + shared, mesh_vert, mesh_frag));
    }
    return programs;
}

}  // namespace dh::render
