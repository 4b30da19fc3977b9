#include "compiler/stages/documents.h"

#include "asset/companions.h"
#include "asset/definitions.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "compiler/stages/file_kinds.h"

namespace dh::compiler {
namespace {

bool starts_escape(std::string_view rest) {
    if (rest.starts_with('u')) return rest.size() > 4 && rest.find_first_not_of("0123456789abcdefABCDEF", 1) > 4;
    return !rest.empty() && std::string_view("\\/bfnrt").contains(rest.front());
}

// A path pasted from Windows has single backslashes, most of which JSON forbids. No offset moves.
void mend_pasted_paths(std::string& text) {
    for (const std::string_view piece : split(text, '"')) {
        if (!piece.contains('\\') || piece.contains('\n')) continue;
        if (file_kind(canonical_path(asset::split_channel(piece).first)) == FileKind::plain) continue;
        for (std::size_t at = piece.find('\\'); at != std::string_view::npos; at = piece.find('\\', at + 1)) {
            if (starts_escape(piece.substr(at + 1))) {
                ++at;
            } else {
                text[static_cast<std::size_t>(piece.data() - text.data()) + at] = '/';
            }
        }
    }
}

}  // namespace

Result<Json> Documents::read(const fs::path& path) {
    const Bytes bytes = DH_TRY(read_file(path, asset::max_definition_size));
    documents_.push_back({path, DH_TRY(decode_json_text(bytes))});
    mend_pasted_paths(documents_.back().text);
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
