#include "base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <ctime>

#include "base/text.h"

namespace dh {
namespace {

constexpr std::string_view scratch_prefix = ".dh-scratch-";
constexpr std::int64_t second_ns = 1'000'000'000;

Diagnostic failure(std::string_view action, const fs::path& path, int cause = errno) {
    const char* code = "fileError";
    if (cause == ENOENT) code = "missingFile";
    if (cause == ENOSPC || cause == EDQUOT) code = "diskFull";
    return error(code, "cannot {} \"{}\": {}", action, path.string(), std::generic_category().message(cause));
}

std::int64_t nanoseconds(const timespec& time) {
    return time.tv_sec * second_ns + time.tv_nsec;
}

// Repeats a call that may move fewer bytes than asked. Gives 0, an errno, or ENODATA if the file ended first.
template <class Step>
int move_all(std::uint64_t size, Step step) {
    for (std::uint64_t done = 0; done < size;) {
        const ssize_t moved = step(done);
        if (moved == 0) return ENODATA;
        if (moved < 0 && errno != EINTR) return errno;
        if (moved > 0) done += static_cast<std::uint64_t>(moved);
    }
    return 0;
}

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace

bool FileStamp::settled() const {
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    // Times move by kernel ticks, or by up to two seconds on file systems that keep no fractions.
    const std::int64_t grain = changed_ns % second_ns == 0 ? 2 * second_ns : second_ns / 80;
    return nanoseconds(now) - changed_ns > grain;
}

std::optional<FileStamp> stamp_of(const fs::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return FileStamp{static_cast<std::uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
                     nanoseconds(status.st_ctim)};
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::exchange(other.path_, {})) {}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(path_, other.path_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) close(descriptor_);
}

Result<File> File::open_with(const fs::path& path, int flags, unsigned mode) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, mode);
    if (descriptor < 0) return failure(flags == O_RDONLY ? "read" : "write", path);
    File file(descriptor, path);
    struct stat status{};
    if (fstat(descriptor, &status) != 0) return failure("open", path);
    if (!S_ISREG(status.st_mode)) {
        return error("fileError", "\"{}\" is {}", path.string(), S_ISDIR(status.st_mode) ? "a folder" : "not a file");
    }
    return file;
}

Result<File> File::open(const fs::path& path) {
    return open_with(path, O_RDONLY, 0);
}

Result<File> File::open_writable(const fs::path& path) {
    return open_with(path, O_RDWR | O_CREAT, 0666);
}

std::uint64_t File::size() const {
    struct stat status{};
    return fstat(descriptor_, &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0;
}

Result<> File::read_at(std::uint64_t offset, std::span<std::byte> into) const {
    const int cause = move_all(into.size(), [&](std::uint64_t done) {
        return pread(descriptor_, into.data() + done, into.size() - done, static_cast<off_t>(offset + done));
    });
    if (cause == ENODATA) return error("fileError", "\"{}\" ends sooner than expected", path_.string());
    if (cause != 0) return failure("read", path_, cause);
    return {};
}

Result<> File::write_at(std::uint64_t offset, ByteView bytes) const {
    const int cause = move_all(bytes.size(), [&](std::uint64_t done) {
        return pwrite(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    });
    if (cause != 0) return failure("write", path_, cause);
    return {};
}

Result<> File::resize(std::uint64_t size) const {
    if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) return failure("resize", path_);
    return {};
}

void File::start_flush(std::uint64_t offset, std::uint64_t size) const {
    sync_file_range(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(size), SYNC_FILE_RANGE_WRITE);
}

Result<> File::sync() const {
    if (fdatasync(descriptor_) != 0) return failure("write", path_);
    return {};
}

void File::lock() const {
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
}

bool File::try_lock() const {
    return flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
}

Result<ScratchFolder> ScratchFolder::create() {
    std::error_code ignored;
    std::string pattern = fs::temp_directory_path(ignored) / "dh-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) return failure("make the folder", pattern);
    return ScratchFolder(pattern);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    if (!path_.empty()) fs::remove_all(path_, ignored);
}

ScratchFile::ScratchFile(File file, fs::path target, WriteOptions options)
    : file_(std::move(file)), target_(std::move(target)), options_(options) {}

Result<ScratchFile> ScratchFile::create(const fs::path& target, WriteOptions options) {
    static std::atomic<std::uint64_t> count;
    DH_TRY(make_folder(folder_of(target)));
    while (true) {
        const fs::path path = folder_of(target) / fmt::format("{}{}-{}", scratch_prefix, getpid(), count++);
        const int descriptor =
            ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, options.owner_only ? 0600 : 0666);
        if (descriptor < 0 && errno == EEXIST) continue;
        if (descriptor < 0) return failure("write", target);
        // The lock tells a sweep that the writer is alive. A sweep may still have come between the two steps.
        File file(descriptor, path);
        file.lock();
        if (path_exists(path)) return ScratchFile(std::move(file), target, options);
    }
}

void ScratchFile::sweep(const fs::path& folder) {
    std::error_code ignored;
    for (fs::directory_iterator item(folder, ignored), end; item != end; item.increment(ignored)) {
        if (!item->path().filename().native().starts_with(scratch_prefix)) continue;
        const Result<File> file = File::open(item->path());
        if (file && file->try_lock()) unlink(item->path().c_str());
    }
}

ScratchFile::~ScratchFile() {
    if (!file_.path().empty()) unlink(file_.path().c_str());
}

Result<> ScratchFile::commit() {
    if (options_.durable) DH_TRY(file_.sync());
    if (rename(file_.path().c_str(), target_.c_str()) != 0) return failure("write", target_);
    file_ = File();
    if (options_.durable) {
        const File folder(::open(folder_of(target_).c_str(), O_RDONLY | O_CLOEXEC), folder_of(target_));
        // The content is safe already, and not every file system can sync a folder.
        std::ignore = folder.sync();
    }
    return {};
}

Result<Bytes> read_file(const fs::path& path, std::uint64_t limit) {
    const File file = DH_TRY(File::open(path));
    const std::uint64_t size = file.size();
    if (size > limit) {
        return error("tooLarge", "\"{}\" is {}; the limit is {}", path.string(), size_text(size), size_text(limit));
    }
    Bytes bytes(size);
    DH_TRY(file.read_at(0, bytes));
    return bytes;
}

Result<> write_file(const fs::path& path, ByteView bytes, WriteOptions options) {
    ScratchFile scratch = DH_TRY(ScratchFile::create(path, options));
    DH_TRY(scratch.file().write_at(0, bytes));
    return scratch.commit();
}

Result<> make_folder(const fs::path& path) {
    std::error_code cause;
    fs::create_directories(path, cause);
    if (cause) return failure("make the folder", path, cause.value());
    return {};
}

bool path_exists(const fs::path& path) {
    return access(path.c_str(), F_OK) == 0;
}

std::vector<fs::path> list_folder(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code ignored;
    for (fs::directory_iterator item(folder, ignored), end; item != end; item.increment(ignored)) {
        paths.push_back(item->path());
    }
    std::ranges::sort(paths, {}, [](const fs::path& path) -> const std::string& { return path.native(); });
    return paths;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
    std::error_code path_failed;
    std::error_code folder_failed;
    const std::string inner = fs::weakly_canonical(fs::absolute(path, path_failed), path_failed) / "";
    const std::string outer = fs::weakly_canonical(fs::absolute(folder, folder_failed), folder_failed) / "";
    return !path_failed && !folder_failed && inner.starts_with(outer);
}

}  // namespace dh
