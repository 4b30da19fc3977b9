#include "compiler/model_file.h"

#include "compiler/import/file_finder.h"

namespace dh::compiler {

Result<ModelFile> read_model_file(const fs::path& path, const ModelSearch& search, Diagnostics& warnings) {
    const Bytes bytes = DH_TRY(read_file(path));
    const FileFinder files(path, search);
    return cook::read_gltf(bytes, [&](std::string_view name) { return files.read(name); }, warnings);
}

}  // namespace dh::compiler
