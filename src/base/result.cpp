#include "base/result.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"

namespace dh {
namespace {

constexpr std::size_t excerpt_reach = 80;

// The source line, cut to the neighborhood of the column, and a caret under that column.
std::string describe_excerpt(const Diagnostic& diagnostic) {
    std::string line = diagnostic.excerpt;
    std::ranges::replace(line, '\t', ' ');
    const std::size_t column = std::max<std::size_t>(diagnostic.column, 1) - 1;
    const std::size_t first = offset_of_character(line, column - std::min(column, excerpt_reach));
    const std::size_t caret = offset_of_character(line, column);
    const std::size_t last = offset_of_character(line, column + excerpt_reach);
    const std::string before = (first > 0 ? "..." : "") + printable(line.substr(first, caret - first));
    const std::string after = printable(line.substr(caret, last - caret)) + (last < line.size() ? "..." : "");
    const std::string number = fmt::format("{:5}", diagnostic.line);
    return fmt::format("\n{} | {}{}\n{:{}} | {:{}}^{}{}", number, before, after, "", number.size(), "",
                       display_width(before), diagnostic.remedy.empty() ? "" : " ", printable(diagnostic.remedy));
}

}  // namespace

Diagnostic Diagnostic::with_remedy(std::string text) && {
    remedy = std::move(text);
    return std::move(*this);
}

Diagnostic Diagnostic::in_file(std::string name) && {
    if (file.empty()) file = std::move(name);
    return std::move(*this);
}

Diagnostic Diagnostic::at(Origin where) && {
    origin = where;
    return std::move(*this);
}

Diagnostic Diagnostic::as(Severity level) && {
    severity = level;
    return std::move(*this);
}

Diagnostic make_diagnostic(Severity severity, const char* code, fmt::string_view format, fmt::format_args arguments) {
    return {.severity = severity, .code = code, .message = fmt::vformat(format, arguments)};
}

std::string_view severity_word(Severity severity) {
    if (severity == Severity::note) return "note";
    return severity == Severity::warning ? "warning" : "error";
}

bool has_errors(const Diagnostics& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& each) { return each.severity == Severity::error; });
}

std::string describe(const Diagnostic& diagnostic) {
    std::string place = diagnostic.file;
    if (diagnostic.line > 0)
        place += fmt::format("{}{}:{}", place.empty() ? "" : ":", diagnostic.line, diagnostic.column);
    const std::string text = printable(fmt::format("{}[{}] {}{}{}", severity_word(diagnostic.severity), diagnostic.code,
                                                   place, place.empty() ? "" : ": ", diagnostic.message));
    if (!diagnostic.excerpt.empty()) return text + describe_excerpt(diagnostic);
    return diagnostic.remedy.empty() ? text : text + "\n    " + printable(diagnostic.remedy);
}

void assertion_failed(const char* condition, const char* file, int line) {
    fmt::print(stderr, "internal error at {}:{}: {} does not hold\n", file, line, condition);
    std::abort();
}

}  // namespace dh
