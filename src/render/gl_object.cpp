#include "render/gl_object.h"

#include <epoxy/gl.h>

namespace dh::render {

GlObject::GlObject(Kind kind) : kind_(kind) {
    // clang-format off
    switch (kind) {
    case Kind::buffer: glGenBuffers(1, &id_); break;
    case Kind::texture: glGenTextures(1, &id_); break;
    case Kind::sampler: glGenSamplers(1, &id_); break;
    case Kind::vertex_array: glGenVertexArrays(1, &id_); break;
    case Kind::framebuffer: glGenFramebuffers(1, &id_); break;
    case Kind::renderbuffer: glGenRenderbuffers(1, &id_); break;
    case Kind::program: id_ = glCreateProgram(); break;
    }
    // clang-format on
}

GlObject::~GlObject() {
    if (id_ == 0) return;
    // clang-format off
    switch (kind_) {
    case Kind::buffer: glDeleteBuffers(1, &id_); break;
    case Kind::texture: glDeleteTextures(1, &id_); break;
    case Kind::sampler: glDeleteSamplers(1, &id_); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &id_); break;
    case Kind::framebuffer: glDeleteFramebuffers(1, &id_); break;
    case Kind::renderbuffer: glDeleteRenderbuffers(1, &id_); break;
    case Kind::program: glDeleteProgram(id_); break;
    }
    // clang-format on
}

Result<> check_driver() {
    const GLenum code = glGetError();
    if (code == GL_NO_ERROR) return {};
    if (code == GL_OUT_OF_MEMORY) {
        return error("outOfVideoMemory", "the graphics card is out of memory")
            .with_remedy("close other programs, or use a smaller picture");
    }
    return error("driverFault", "the graphics driver refused a call with error {:#06x}", code);
}

}  // namespace dh::render
