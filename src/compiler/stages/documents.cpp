#include "compiler/stages/documents.h"

#include "asset/definitions.h"
#include "base/json_reader.h"

namespace dh::compiler {

Result<Json> Documents::read(const fs::path& path) {
    const Bytes bytes = DH_TRY(read_file(path, asset::max_definition_size));
    documents_.push_back({path, DH_TRY(decode_json_text(bytes))});
    return parse_json(documents_.back().text,
                      {static_cast<std::uint32_t>(documents_.size()), asset::max_definition_values});
}

Diagnostic Documents::place(Diagnostic diagnostic, const fs::path& fallback) const {
    if (diagnostic.origin.document == 0) return std::move(diagnostic).in_file(shown(fallback));
    const Document& document = documents_[diagnostic.origin.document - 1];
    diagnostic.file = shown(document.path);
    locate(diagnostic, document.text);
    return diagnostic;
}

std::string Documents::shown(const fs::path& path) const {
    const fs::path relative = path.lexically_relative(root_);
    return relative.empty() || *relative.begin() == ".." ? path : relative;
}

}  // namespace dh::compiler
