#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <expected>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace dh {

enum class Severity : std::uint8_t { note, warning, error };

/// Where a JSON value began. It follows the value through copies and folding; `document` 0 means nowhere known.
struct Origin {
    std::uint32_t document = 0;
    std::uint32_t offset = 0;
};

/// Something to tell a user about their input. `code` is stable and camelCase; lines and columns count from 1.
struct Diagnostic {
    Severity severity = Severity::error;
    std::string code;
    std::string message;
    std::string remedy;
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::string excerpt;
    /// For whoever holds the source text to turn into the four fields above.
    Origin origin;

    [[nodiscard]] Diagnostic with_remedy(std::string text) &&;
    /// Names the file, unless one is named already.
    [[nodiscard]] Diagnostic in_file(std::string name) &&;
    [[nodiscard]] Diagnostic at(Origin where) &&;
    [[nodiscard]] Diagnostic as(Severity level) &&;

    /// Lets a function that returns a `Result` say `return error(...)`.
    template <class T>
    operator std::expected<T, Diagnostic>() && {
        return std::unexpected(std::move(*this));
    }
};

using Diagnostics = std::vector<Diagnostic>;

template <class T = void>
using Result = std::expected<T, Diagnostic>;

[[nodiscard]] Diagnostic make_diagnostic(Severity severity, const char* code, fmt::string_view format,
                                         fmt::format_args arguments);

template <class... Args>
[[nodiscard]] Diagnostic error(const char* code, fmt::format_string<Args...> format, Args&&... arguments) {
    return make_diagnostic(Severity::error, code, format, fmt::make_format_args(arguments...));
}

template <class... Args>
[[nodiscard]] Diagnostic warning(const char* code, fmt::format_string<Args...> format, Args&&... arguments) {
    return make_diagnostic(Severity::warning, code, format, fmt::make_format_args(arguments...));
}

template <class... Args>
[[nodiscard]] Diagnostic note(const char* code, fmt::format_string<Args...> format, Args&&... arguments) {
    return make_diagnostic(Severity::note, code, format, fmt::make_format_args(arguments...));
}

[[nodiscard]] std::string_view severity_word(Severity severity);
[[nodiscard]] bool has_errors(const Diagnostics& diagnostics);

/// The text for a terminal: code, place, message, then any excerpt and remedy. Holds no control character but "\n".
[[nodiscard]] std::string describe(const Diagnostic& diagnostic);

[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

}  // namespace dh

/// The value of a `Result`, or returns its error from the calling function.
#define DH_TRY(...) DH_TRY_AS(DH_JOIN(dh_result_, __COUNTER__), __VA_ARGS__)
#define DH_JOIN(a, b) DH_JOIN_NOW(a, b)
#define DH_JOIN_NOW(a, b) a##b
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here.
#define DH_TRY_AS(name, ...)                                        \
    ({                                                              \
        auto name = (__VA_ARGS__);                                  \
        if (!name) return std::unexpected(std::move(name.error())); \
        *std::move(name);                                           \
    })
// NOLINTEND(bugprone-macro-parentheses)

/// For our own mistakes, never for bad input. On in every build.
#define DH_ASSERT(condition) ((condition) ? void() : ::dh::assertion_failed(#condition, __FILE_NAME__, __LINE__))
