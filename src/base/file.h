#pragma once

#include <filesystem>
#include <optional>

#include "base/bytes.h"
#include "base/result.h"

namespace dh {

namespace fs = std::filesystem;

/// What changes whenever a file's content does.
struct FileStamp {
    std::uint64_t size = 0;
    std::uint64_t inode = 0;
    std::int64_t modified_ns = 0;
    std::int64_t changed_ns = 0;

    bool operator==(const FileStamp&) const = default;
    /// False while the stamp is so fresh that another write could leave it as it is.
    [[nodiscard]] bool settled() const;
};

/// Follows links. Nothing if `path` is not a regular file.
[[nodiscard]] std::optional<FileStamp> stamp_of(const fs::path& path);

/// An open regular file. Reads and writes take offsets, so threads may share one. Errors name the path and the cause.
class File {
public:
    File() = default;
    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    [[nodiscard]] static Result<File> open(const fs::path& path);
    /// Opens for reading and writing, keeping the content; makes the file if there is none.
    [[nodiscard]] static Result<File> open_writable(const fs::path& path);

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const;
    /// Fills `into`, or fails.
    [[nodiscard]] Result<> read_at(std::uint64_t offset, std::span<std::byte> into) const;
    [[nodiscard]] Result<> write_at(std::uint64_t offset, ByteView bytes) const;
    /// Growing leaves a hole that takes no disk.
    [[nodiscard]] Result<> resize(std::uint64_t size) const;
    /// Starts sending a range to disk without waiting, so that a later `sync` has less to wait for.
    void start_flush(std::uint64_t offset, std::uint64_t size) const;
    [[nodiscard]] Result<> sync() const;
    /// An exclusive lock between processes, held until the file closes or the process dies.
    void lock() const;
    [[nodiscard]] bool try_lock() const;

private:
    friend class ScratchFile;
    File(int descriptor, fs::path path) : descriptor_(descriptor), path_(std::move(path)) {}
    [[nodiscard]] static Result<File> open_with(const fs::path& path, int flags, unsigned mode);

    int descriptor_ = -1;
    fs::path path_;
};

/// A fresh folder among the system's temporary files, removed with all it holds.
class ScratchFolder {
public:
    [[nodiscard]] static Result<ScratchFolder> create();
    ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    ~ScratchFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    explicit ScratchFolder(fs::path path) : path_(std::move(path)) {}

    fs::path path_;
};

struct WriteOptions {
    /// Whether the content must survive a power cut. What can be made again need not.
    bool durable = true;
    bool owner_only = false;
};

/// A hidden file beside `target` that replaces it in one step on `commit`, and is removed otherwise.
class ScratchFile {
public:
    /// Makes the folder too.
    [[nodiscard]] static Result<ScratchFile> create(const fs::path& target, WriteOptions options = {});
    /// Removes the scratch files that killed processes left in `folder`.
    static void sweep(const fs::path& folder);

    ScratchFile(ScratchFile&& other) noexcept = default;
    ~ScratchFile();

    [[nodiscard]] const File& file() const { return file_; }
    [[nodiscard]] Result<> commit();

private:
    ScratchFile(File file, fs::path target, WriteOptions options);

    File file_;
    fs::path target_;
    WriteOptions options_;
};

/// Refuses a file over `limit` before reading any of it.
[[nodiscard]] Result<Bytes> read_file(const fs::path& path, std::uint64_t limit = 2 * gib);
/// Readers see the old content or the new, never a part. Makes the folder too.
[[nodiscard]] Result<> write_file(const fs::path& path, ByteView bytes, WriteOptions options = {});
[[nodiscard]] Result<> make_folder(const fs::path& path);

/// False on any error, where `fs::exists` would throw.
[[nodiscard]] bool path_exists(const fs::path& path);
/// What is directly in `folder`, sorted; nothing if it cannot be read.
[[nodiscard]] std::vector<fs::path> list_folder(const fs::path& folder);
/// Whether `path` is `folder` or under it once links are followed.
[[nodiscard]] bool is_inside(const fs::path& path, const fs::path& folder);

}  // namespace dh
