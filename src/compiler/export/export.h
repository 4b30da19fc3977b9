#pragma once

#include "asset/definitions.h"
#include "asset/object.h"

namespace dh::compiler {

enum class ExportFormat : std::uint8_t { glb, vrm };

/// One self-contained file of a loaded object, made from its pallets' portable files and so at full precision. A GLB
/// keeps the stored pose, with springs and constraints; a VRM 1.0 adds the humanoid in a T pose, the face, and the
/// license. Whatever the format cannot hold is named in `warnings`.
[[nodiscard]] Result<Bytes> export_object(const asset::Content& content, const asset::Object& object,
                                          ExportFormat format, Diagnostics& warnings);

}  // namespace dh::compiler
