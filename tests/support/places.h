#pragma once

#include "base/file.h"

namespace dh::test {

/// A fresh folder, removed with all it holds.
class TempFolder {
public:
    TempFolder();

    [[nodiscard]] const fs::path& path() const { return folder_.path(); }
    [[nodiscard]] fs::path operator/(const fs::path& name) const { return path() / name; }

private:
    ScratchFolder folder_;
};

/// Writes a file and its folders; throws on failure.
void put_file(const fs::path& path, std::string_view text);
void put_file(const fs::path& path, ByteView bytes);
/// Throws on failure.
[[nodiscard]] std::string file_text(const fs::path& path);

/// The checkout.
[[nodiscard]] fs::path source_root();
/// A built program, such as "dh-server".
[[nodiscard]] std::string program(std::string_view name);
/// The folder of real third-party files, from $DH_CORPUS; nothing where it is absent.
[[nodiscard]] std::optional<fs::path> corpus();

/// The same incompressible bytes for the same seed.
[[nodiscard]] Bytes noise(std::size_t size, std::uint64_t seed);

/// The value, or throws the error's text.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(describe(result.error()));
    return *std::move(result);
}

/// The error's code, or "" on success.
template <class T>
[[nodiscard]] std::string code_of(const Result<T>& result) {
    return result ? "" : result.error().code;
}

}  // namespace dh::test

/// Declares `name` as the corpus folder, or skips the test.
#define DH_NEED_CORPUS(name)                                               \
    if (!::dh::test::corpus()) GTEST_SKIP() << "no corpus; set DH_CORPUS"; \
    const ::dh::fs::path name = *::dh::test::corpus()
