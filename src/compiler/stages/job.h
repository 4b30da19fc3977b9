#pragma once

#include <mutex>
#include <set>

#include "asset/companions.h"
#include "asset/thumbnail.h"
#include "compiler/build.h"
#include "compiler/stages/build_record.h"
#include "compiler/stages/cache.h"
#include "compiler/stages/draft.h"
#include "cook/cook.h"

namespace dh::compiler {

/// What every pallet of one run shares.
struct Run {
    const pallet::Workspace& workspace;
    const BuildOptions& options;
    /// An ID, or empty.
    std::string platform;
    Documents& documents;
    const Cache& cache;
    /// Where outputs go when the run only checks.
    fs::path scratch;
};

/// One pallet's build, which the stages fill in turn. The methods are safe to call from any thread.
class Job {
public:
    Job(const Run& shared, const SourcePallet& from, const SourceTree& files, pallet::Closure dependencies,
        const BuildRecord& last);

    const Run& run;
    const SourcePallet& source;
    const SourceTree& tree;
    const BuildRecord& previous;
    pallet::Manifest manifest;
    Draft draft;

    /// Each image's sidecar, each model's, and each recipe with what it inherits. A recipe names local files by their
    /// source paths. Null where the file has errors.
    std::map<const SourceFile*, Json> settings;
    /// Images that a definition names.
    std::set<const SourceFile*> named_images;
    /// With the origin of one reference to each.
    std::map<asset::TextureUse, Origin> texture_uses;
    /// The models that get stand-ins.
    std::set<pallet::Barcode> placed_models;
    /// Each definition's authored picture.
    std::map<std::string, const SourceFile*> thumbnails;
    /// What became of each, before it is stamped against its definition.
    std::map<std::string, Result<asset::Thumbnail>> made_thumbnails;

    /// `about` is the file to name if the diagnostic has no origin; null for the manifest.
    void report(Diagnostic diagnostic, const SourceFile* about = nullptr);
    void add(std::string path, pallet::NewEntry entry);
    /// Packs the file as it is, unless a model has embedded it.
    void add_verbatim(const SourceFile& file);
    /// Notes that a model read this file.
    void borrow(const DiskFile& file);
    /// Notes that a packed model holds what it needs of this file, such as a `.gltf`'s `.bin`.
    void embed(const SourceFile& file);
    /// Calls `work` for each index, on all cores, showing progress.
    void for_each(std::string_view stage, std::size_t count, const std::function<void(std::size_t)>& work);

    [[nodiscard]] const Json& settings_of(const SourceFile& file) const;
    [[nodiscard]] fs::path location(const SourceFile& file) const { return tree.folder() / file.disk.name; }
    /// Fails if the file is no longer as it was scanned, since what is made from it would be cached under a wrong key.
    [[nodiscard]] Result<> check_unchanged(const DiskFile& file) const;
    [[nodiscard]] Result<Bytes> read(const DiskFile& file) const;
    [[nodiscard]] Result<Hash> hash_of(const DiskFile& file);
    /// Why a binary file is unreadable, with the remedy if it is only a Git LFS pointer.
    [[nodiscard]] Diagnostic explain_unreadable(const SourceFile& file, Diagnostic cause) const;

    [[nodiscard]] bool failed() const;
    /// Placed, in order, each once.
    [[nodiscard]] Diagnostics diagnostics() const;
    /// What this build has learned of its files, for the next.
    BuildRecord record;
    /// The last output, if it is known to be intact.
    pallet::PalletPtr previous_output;

private:
    mutable std::mutex mutex_;
    Diagnostics diagnostics_;
    std::set<const SourceFile*> embedded_;
    std::size_t warnings_ = 0;
    std::size_t errors_ = 0;
    bool failed_ = false;
};

/// Reads and checks every typed file, and resolves every reference.
void read_definitions(Job& job);
/// Finds the authored pictures, which `texture_tasks` then leaves alone.
void find_thumbnails(Job& job);
[[nodiscard]] std::vector<std::function<void()>> thumbnail_tasks(Job& job);
/// The work of converting and cooking the models, with their own textures and their stand-ins.
[[nodiscard]] std::vector<std::function<void()>> model_tasks(Job& job);
/// The work of running the recipes, converting the images, and cooking each for its uses.
[[nodiscard]] std::vector<std::function<void()>> texture_tasks(Job& job);
/// Loads every object as the engine will, and writes what is measured into its definition.
void measure_objects(Job& job);
/// Turns the definitions and their pictures into entries.
void seal_definitions(Job& job);

[[nodiscard]] Bytes cook_use(const cook::Image& image, const asset::TextureUse& use, cook::TextureSettings settings);

}  // namespace dh::compiler
