#pragma once

#include "apps/dh/verbs.h"
#include "asset/definitions.h"

namespace dh::apps {

/// The asset that a verb was given by its barcode, with its pallets open.
struct Subject {
    pallet::Barcode barcode;
    asset::Content content;
};

/// A model may be named as it was authored, such as "body.fbx". A barcode that names nothing gets the nearest that do.
[[nodiscard]] Result<Subject> open_subject(const pallet::Workspace& workspace, std::string_view barcode,
                                           Diagnostics& warnings);

/// For verbs that go on with what did load: errors become warnings.
void soften(Diagnostics& problems);

}  // namespace dh::apps
