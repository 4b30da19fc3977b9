#include <cstdio>

#include "apps/dh/verbs.h"

int dh::apps::run_tool(const std::vector<std::string>& arguments) {
    Tool tool;
    tool.program.command()
        .flag("--json", tool.json, "Print the result as one JSON object")
        .flag("-v,--verbose", tool.verbose, "Say more");
    add_workspace_verbs(tool);
    add_import_verb(tool);
    add_build_verbs(tool);
    add_pallet_verbs(tool);
    add_inspect_verb(tool);
    add_export_verb(tool);
    add_shell_verbs(tool);

    std::vector<const char*> pointers;
    pointers.reserve(arguments.size());
    for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
    if (const auto status = tool.program.parse(static_cast<int>(pointers.size()), pointers.data())) return *status;
    fmt::print(stderr, "{}", tool.program.help());
    return 2;
}

int main(int count, char** arguments) {
    return dh::apps::run_tool({arguments, arguments + count});
}
