#include "base/log.h"

#include <cstdio>

#include "base/text.h"

namespace dh {
namespace {

// One write a line, so that threads do not interleave. A closed stream is no reason to stop working.
void write_line(std::FILE* stream, std::string line) {
    line += '\n';
    std::ignore = std::fwrite(line.data(), 1, line.size(), stream);
    std::ignore = std::fflush(stream);
}

}  // namespace

void log_line(std::string_view text) {
    write_line(stderr, printable(text));
}

void log_diagnostic(const Diagnostic& diagnostic) {
    write_line(stderr, describe(diagnostic));
}

void print_line(std::string_view text) {
    write_line(stdout, printable(text));
}

}  // namespace dh
