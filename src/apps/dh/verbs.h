#pragma once

#include "apps/common/command_line.h"
#include "compiler/build.h"

namespace dh::apps {

/// What the verbs of `dh` share.
struct Tool {
    Program program{"dh", "The DigitalHeaven toolchain: turns avatar files into pallets."};
    bool json = false;
    bool verbose = false;

    /// Adds a verb. A failure is logged, or with `--json` printed as `diagnostics`, and exits with status 1.
    [[nodiscard]] Command verb(const std::string& name, const std::string& help, std::function<Result<int>()> run);

    /// Builds with `core`, showing a progress bar on a terminal.
    [[nodiscard]] compiler::BuildReport build(const pallet::Workspace& workspace, compiler::BuildOptions options) const;
    /// Prints a report, with the members of `extra` added to its JSON, and gives the exit status.
    [[nodiscard]] int print_report(const compiler::BuildReport& report, const Json& extra = {}) const;
};

[[nodiscard]] Json to_json(const Diagnostics& diagnostics);

/// Whether an argument means a `.pallet` file rather than a pallet ID.
[[nodiscard]] bool names_a_file(const std::string& name);

/// Runs one command line, whose first word is the program's name, and gives the exit status.
[[nodiscard]] int run_tool(const std::vector<std::string>& arguments);

void add_workspace_verbs(Tool& tool);
void add_import_verb(Tool& tool);
void add_build_verbs(Tool& tool);
void add_pallet_verbs(Tool& tool);
void add_inspect_verb(Tool& tool);
void add_export_verb(Tool& tool);
void add_shell_verbs(Tool& tool);

}  // namespace dh::apps
