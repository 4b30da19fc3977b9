#include "compiler/stages/job.h"

#include <algorithm>

#include "base/jobs.h"

namespace dh::compiler {
namespace {

/// Of warnings, and of errors. A flood of one mistake would otherwise take seconds to place and pages to show.
constexpr std::size_t max_diagnostics = 2000;

}  // namespace

Job::Job(const Run& shared, const SourcePallet& from, const SourceTree& files, pallet::Closure dependencies,
         const BuildRecord& last)
    : run(shared),
      source(from),
      tree(files),
      previous(last),
      manifest(from.manifest),
      draft(from.manifest.id, std::move(dependencies)) {
    manifest.platform = run.platform;
}

void Job::report(Diagnostic diagnostic, const SourceFile* about) {
    const std::scoped_lock lock(mutex_);
    failed_ = failed_ || diagnostic.severity == Severity::error;
    if (diagnostic.code == "alreadyReported") return;
    if (diagnostic.severity != Severity::note) {
        const std::size_t count = ++(diagnostic.severity == Severity::error ? errors_ : warnings_);
        if (count > max_diagnostics + 1) return;
        if (count > max_diagnostics) {
            diagnostic = note("tooManyProblems", "only the first {} {}s are shown", max_diagnostics,
                              severity_word(diagnostic.severity));
            about = nullptr;
        }
    }
    diagnostics_.push_back(
        run.documents.place(std::move(diagnostic), about != nullptr ? location(*about) : source.manifest_file));
}

void Job::add(std::string path, pallet::NewEntry entry) {
    entry.path = path;
    const std::scoped_lock lock(mutex_);
    draft.entries.emplace(std::move(path), std::move(entry));
}

void Job::add_verbatim(const SourceFile& file) {
    if (const std::scoped_lock lock(mutex_); embedded_.contains(&file)) return;
    const BuildRecord::Input* known = previous.unchanged(file.disk);
    const pallet::Entry* old =
        previous_output && known != nullptr && known->verbatim ? previous_output->header().find(file.packed) : nullptr;
    if (old != nullptr) {
        add(file.packed, {{}, pallet::StoredContent{previous_output->file()->path(), *old}});
    } else {
        add(file.packed, {{}, pallet::FileContent{location(file), file.disk.stamp.size}});
    }
    if (const std::scoped_lock lock(mutex_); file.disk.settled) {
        BuildRecord::Input& input = record.inputs[file.disk.name];
        input = {file.disk.stamp, input.hash, true};
    }
}

void Job::borrow(const DiskFile& file) {
    const std::scoped_lock lock(mutex_);
    record.borrowed.push_back(file);
}

void Job::embed(const SourceFile& file) {
    const std::scoped_lock lock(mutex_);
    embedded_.insert(&file);
}

void Job::for_each(std::string_view stage, std::size_t count, const std::function<void(std::size_t)>& work) {
    std::size_t done = 0;
    const auto advance = [&](std::size_t steps) {
        const std::scoped_lock lock(mutex_);
        done += steps;
        if (run.options.progress && count > 0) run.options.progress({manifest.id, stage, done, count});
    };
    advance(0);
    parallel_for(count, [&](std::size_t index) {
        work(index);
        advance(1);
    });
}

const Json& Job::settings_of(const SourceFile& file) const {
    static const Json none;
    const auto found = settings.find(&file);
    return found != settings.end() ? found->second : none;
}

Result<> Job::check_unchanged(const DiskFile& file) const {
    if (stamp_of(tree.folder() / file.name) == file.stamp) return {};
    return error("fileChanged", "\"{}\" changed during the build", file.name).with_remedy("build again");
}

Result<Bytes> Job::read(const DiskFile& file) const {
    Bytes bytes = DH_TRY(read_file(tree.folder() / file.name));
    DH_TRY(check_unchanged(file));
    return bytes;
}

Result<Hash> Job::hash_of(const DiskFile& file) {
    const BuildRecord::Input* known = previous.unchanged(file);
    const Hash hash = known != nullptr && known->hash != Hash() ? known->hash : sha256(DH_TRY(read(file)));
    if (const std::scoped_lock lock(mutex_); file.settled) {
        BuildRecord::Input& input = record.inputs[file.name];
        input = {file.stamp, hash, input.verbatim};
    }
    return hash;
}

Diagnostic Job::explain_unreadable(const SourceFile& file, Diagnostic cause) const {
    const Bytes start = read_file(location(file), kib).value_or(Bytes());
    if (text_of(start).starts_with("version https://git-lfs"))
        cause.remedy = "this is only a Git LFS pointer; run: git lfs pull";
    cause.file.clear();
    cause.origin = {};
    cause.line = cause.column = 0;
    cause.excerpt.clear();
    return cause;
}

bool Job::failed() const {
    const std::scoped_lock lock(mutex_);
    return failed_;
}

Diagnostics Job::diagnostics() const {
    const auto identity = [](const Diagnostic& each) {
        return std::tie(each.file, each.line, each.column, each.code, each.message);
    };
    const std::scoped_lock lock(mutex_);
    Diagnostics sorted = diagnostics_;
    std::ranges::sort(sorted, {}, identity);
    sorted.erase(std::ranges::unique(sorted, {}, identity).begin(), sorted.end());
    return sorted;
}

}  // namespace dh::compiler
