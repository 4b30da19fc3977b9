#include "compiler/stages/pallet_build.h"

#include <algorithm>

#include "asset/load.h"
#include "asset/schemas.h"
#include "base/text.h"

namespace dh::compiler {
namespace {

/// Of all that the output depends on. Zero, which matches no record, if some file's stamp cannot be trusted yet.
Hash state_of(const Run& run, const SourcePallet& source, const SourceTree& tree, const pallet::Closure& dependencies,
              const Diagnostics& scan) {
    const pallet::WorkspaceConfig& config = run.workspace.config;
    Hasher state = start_key("state").add_field(source.json.compact()).add_field(source.manifest_file.native());
    state.add_field(fmt::format("{} {} {}", run.platform, config.proxy_triangles, config.proxy_bytes));
    state.add_field(diagnostics_to_json(scan).compact());
    if (run.options.core) state.add(run.options.core->fingerprint().bytes);
    for (const pallet::PalletPtr& member : dependencies.members()) state.add(member->fingerprint().bytes);
    for (const std::string& name : tree.left_out()) state.add_field(name);
    for (const SourceFile& file : tree.files()) {
        for (const DiskFile* disk : {&file.disk, file.overlay ? &*file.overlay : &file.disk}) {
            if (!disk->settled) return {};
            state.add_field(disk->name).add(std::as_bytes(std::span(&disk->stamp, 1)));
        }
    }
    return state.finish();
}

bool is_current(const BuildRecord& record, const Hash& state, const SourceTree& tree) {
    return state != Hash() && record.state == state && std::ranges::all_of(record.borrowed, [&](const DiskFile& file) {
               return stamp_of(tree.folder() / file.name) == file.stamp;
           });
}

void list_left_out(Job& job) {
    std::vector<std::string> names = job.tree.left_out();
    for (const SourceFile& file : job.tree.files()) {
        if (file.kind == FileKind::layered_image && !job.named_images.contains(&file)) names.push_back(file.disk.name);
    }
    for (const std::string& name : names) {
        job.report(note("leftOut", "\"{}\" is not packed: it is an editor's file, an archive, or excluded", name)
                       .in_file(job.run.documents.shown(job.tree.folder() / name)));
    }
}

void add_plain_files(Job& job) {
    for (const SourceFile& file : job.tree.files()) {
        if (file.kind != FileKind::plain) continue;
        if (!job.run.options.check_only) {
            job.add_verbatim(file);
        } else if (Result<File> opened = File::open(job.location(file)); !opened) {
            // Nothing can name such a file, so a check has no need to pack it.
            job.report(std::move(opened.error()), &file);
        }
    }
}

void compile(Job& job) {
    read_definitions(job);
    find_thumbnails(job);
    list_left_out(job);
    std::vector<std::function<void()>> tasks;
    for (const auto plan : {thumbnail_tasks, model_tasks, texture_tasks})
        std::ranges::move(plan(job), std::back_inserter(tasks));
    job.for_each("cooking", tasks.size(), [&](std::size_t index) { tasks[index](); });
    measure_objects(job);
    add_plain_files(job);
    seal_definitions(job);
}

/// What builds must also load: this is the engine's own loader on the packed bytes.
void load_output(Job& job, const pallet::PalletPtr& output) {
    std::vector<pallet::PalletPtr> members = job.draft.closure().members();
    members.push_back(output);
    const asset::Content content({std::move(members), job.run.options.core ? job.run.options.core : output});
    std::vector<std::string> paths;
    for (const auto& [path, definition] : job.draft.definitions) paths.push_back(path);
    job.for_each("loading", paths.size(), [&](std::size_t index) {
        const pallet::Barcode barcode{job.manifest.id, paths[index]};
        Diagnostics told_already;
        Result<> loaded;
        if (!asset::is_loadable(barcode.path)) {
            if (Result<Json> json = content.definition(barcode); !json) loaded = std::move(json.error());
        } else if (Result<asset::Object> object = load_object(content, barcode, told_already); !object) {
            loaded = std::move(object.error());
        }
        if (!loaded && loaded.error().code != "missingAsset")
            job.report(std::move(loaded.error()), job.tree.find(barcode.path));
    });
}

Result<BuildState> write_output(Job& job, const fs::path& path) {
    std::vector<pallet::NewEntry> entries;
    for (auto& [name, entry] : job.draft.entries) entries.push_back(std::move(entry));
    const auto progress = [&](std::uint64_t done, std::uint64_t total) {
        if (job.run.options.progress) job.run.options.progress({job.manifest.id, "packing", done, total});
    };
    ScratchFile::sweep(path.parent_path());
    ScratchFile scratch = DH_TRY(ScratchFile::create(path, {.durable = !job.run.options.check_only}));
    Result<pallet::PalletPtr> packed = write_pallet(scratch.file(), job.manifest, entries, progress);
    if (!packed) {
        packed.error().file.clear();
        return std::move(packed.error());
    }
    const pallet::PalletPtr& output = *packed;
    load_output(job, output);
    if (job.failed()) return BuildState::failed;
    if (job.previous_output && job.previous_output->fingerprint() == output->fingerprint())
        return BuildState::up_to_date;
    DH_TRY(scratch.commit());
    return BuildState::built;
}

/// Another build of the same pallet waits, and then finds it up to date.
Result<File> take_turn(const pallet::Workspace& workspace, std::string_view id) {
    const fs::path folder = workspace.root / ".dh/locks";
    DH_TRY(make_folder(folder));
    File lock = DH_TRY(File::open_writable(folder / id));
    lock.lock();
    return lock;
}

}  // namespace

BuiltPallet build_pallet(const Run& run, const SourcePallet& source, pallet::Closure dependencies, bool doomed) {
    const std::string& id = source.manifest.id;
    const bool checking = run.options.check_only;
    Result<File> turn = checking || doomed ? File() : take_turn(run.workspace, id);
    if (!turn) return {.diagnostics = {std::move(turn.error())}};

    Diagnostics scan;
    const SourceTree tree(source, run.platform, scan);
    const Hash state = state_of(run, source, tree, dependencies, scan);
    fs::path output = run.workspace.output_path(id, run.platform);
    const fs::path record_file =
        run.workspace.cache() / "builds" / start_key("record").add_field(id).add_field(run.platform).finish().hex();
    const BuildRecord previous = run.options.clean ? BuildRecord() : BuildRecord::read(record_file);
    const pallet::PalletPtr intact =
        stamp_of(output) == previous.output ? pallet::Pallet::open(output).value_or(nullptr) : nullptr;
    if (intact && !doomed && is_current(previous, state, tree))
        return {BuildState::up_to_date, intact, previous.remarks};

    Job job(run, source, tree, std::move(dependencies), previous);
    if (!checking) job.previous_output = intact;
    for (Diagnostic& problem : scan) {
        if (!problem.file.empty()) problem.file = run.documents.shown(tree.folder() / problem.file);
        job.report(std::move(problem));
    }
    compile(job);
    if (doomed || job.failed()) return {.diagnostics = job.diagnostics()};

    if (checking) output = run.scratch / output.filename();
    const Result<BuildState> written = write_output(job, output);
    Result<pallet::PalletPtr> result = written ? pallet::Pallet::open(output) : std::unexpected(written.error());
    if (!result && written != BuildState::failed) job.report(std::move(result.error()));
    if (job.failed()) return {.diagnostics = job.diagnostics()};

    job.record.state = state;
    job.record.output = stamp_of(output).value_or(FileStamp());
    job.record.remarks = job.diagnostics();
    // Without a record the next build is only slower.
    if (!checking) std::ignore = job.record.write(record_file);
    return {*written, *std::move(result), job.record.remarks};
}

}  // namespace dh::compiler
