#pragma once

#include "base/result.h"

namespace dh {

/// Writes one line to standard error, from any thread. The text is made printable first.
void log_line(std::string_view text);
/// Writes the diagnostic to standard error, with its excerpt and remedy.
void log_diagnostic(const Diagnostic& diagnostic);

template <class... Args>
void log(fmt::format_string<Args...> format, Args&&... arguments) {
    log_line(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

/// Writes one line of results to standard output and flushes it. The text is made printable first.
void print_line(std::string_view text);

}  // namespace dh
