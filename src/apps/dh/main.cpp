#include "apps/dh/verbs.h"
#include "base/log.h"

int main(int count, char** arguments) {
    using namespace dh::apps;
    Tool tool;
    tool.program.command().flag("--json", tool.json, "Print the result as one JSON object");
    add_workspace_verbs(tool);
    add_import_verb(tool);
    add_build_verbs(tool);
    add_pallet_verbs(tool);
    add_inspect_verb(tool);
    add_export_verb(tool);
    add_shell_verbs(tool);
    if (const std::optional<int> status = tool.program.parse(count, arguments)) return *status;
    fmt::print(stderr, "{}", tool.program.help());
    return 2;
}
