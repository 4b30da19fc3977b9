#include "base/log.h"
#include "compiler/build.h"

// compile_core SOURCES OUTPUT: writes OUTPUT/Pallets/core.pallet. Even a warning fails it.
int main(int count, char** arguments) {
    if (count != 3) return 2;
    const dh::pallet::Workspace workspace{arguments[2], {.source_directory = arguments[1]}};
    const dh::compiler::BuildReport report = dh::compiler::build(workspace, {.ids = {"core"}, .clean = true});
    for (const dh::Diagnostic& each : report.diagnostics) dh::log_diagnostic(each);
    return report.diagnostics.empty() ? 0 : 1;
}
