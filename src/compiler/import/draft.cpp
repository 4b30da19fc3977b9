#include "compiler/import/draft.h"

namespace dh::compiler {

Draft::Draft(ModelFile file, Diagnostics& diagnostics) : model(std::move(file)), remarks(diagnostics) {}

std::uint32_t Draft::node_at(const Json& index) const {
    const auto place = static_cast<std::size_t>(index.integer(-1));
    return place < model.node_of.size() ? model.node_of[place] : none;
}

Json Draft::children() const {
    Json records = Json::array();
    for (const auto& [node, components] : components_) {
        records.push(Json::object({{"path", name_of(node)}, {"components", components}}));
    }
    return records;
}

void Draft::leave_out(std::string_view what, std::string_view why) {
    remarks.push_back(warning("notImported", "{} is left out: {}", what, why));
}

void Draft::approximate(std::string_view what, std::string_view how) {
    remarks.push_back(warning("approximated", "{} is not kept exactly: {}", what, how));
}

}  // namespace dh::compiler
