#include "compiler/model_file.h"

#include "base/text.h"
#include "compiler/import/fbx/fbx.h"
#include "compiler/import/fbx/records.h"

namespace dh::compiler {

Result<ModelFile> read_model_file(const fs::path& path, const ModelSearch& search, Diagnostics& warnings) {
    const Bytes bytes = DH_TRY(read_file(path));
    const FileFinder files(path, search);
    const std::string extension = lower_ascii(path.extension().string());
    // A download's extension may lie, so a signature comes first.
    const bool is_glb = text_of(bytes).starts_with("glTF");
    if (fbx::is_binary_fbx(bytes) || (extension == ".fbx" && !is_glb)) {
        return ModelFile{.scene = DH_TRY(fbx::read_fbx(bytes, files, warnings))};
    }
    if (!is_glb && extension != ".gltf" && extension != ".glb" && extension != ".vrm") {
        return error("unknownModelFormat", R"("{}" is not a .vrm, .glb, .gltf or .fbx file)", path.filename().string())
            .with_remedy("unpack it if it is an archive, or export one of those from the program that made it");
    }
    return cook::read_gltf(bytes, [&](std::string_view name) { return files.read(name); }, warnings);
}

}  // namespace dh::compiler
