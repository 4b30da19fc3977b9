#include "compiler/stages/cache.h"

#include "base/json_reader.h"
#include "cook/cook.h"
#include "pallet/validator.h"

namespace dh::compiler {
namespace {

using std::chrono::days;

constexpr days keep_unused(30);

fs::file_time_type::duration age_of(const fs::path& path) {
    std::error_code missing;
    const fs::file_time_type written = fs::last_write_time(path, missing);
    return missing ? fs::file_time_type::duration::max() : fs::file_time_type::clock::now() - written;
}

// The remarks and facts ride in the description, so that they come with the header.
Artifact unpack(const pallet::Header& header, const fs::path& file) {
    const Json notes = parse_json(header.manifest.description).value_or(Json());
    Artifact artifact{.remarks = diagnostics_from_json(notes["remarks"]), .facts = notes["facts"]};
    for (const pallet::Entry& entry : header.entries)
        artifact.entries.push_back({entry.path, pallet::StoredContent{file, entry}});
    return artifact;
}

}  // namespace

Hasher start_key(std::string_view work) {
    return Hasher().add_field(
        fmt::format("{} {} {} {}", work, compiler_revision, cook::cook_revision, pallet::companion_epoch));
}

Json diagnostics_to_json(const Diagnostics& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& each : diagnostics) {
        list.push(Json::array({static_cast<int>(each.severity), each.code, each.message, each.remedy, each.file,
                               each.line, each.column, each.excerpt}));
    }
    return list;
}

Diagnostics diagnostics_from_json(const Json& json) {
    Diagnostics diagnostics;
    for (const Json& item : json.items()) {
        const auto text = [&](std::size_t index) { return std::string(item[index].text()); };
        const auto count = [&](std::size_t index) { return static_cast<std::uint32_t>(item[index].integer()); };
        diagnostics.push_back(
            {static_cast<Severity>(count(0)), text(1), text(2), text(3), text(4), count(5), count(6), text(7)});
    }
    return diagnostics;
}

std::optional<Artifact> Cache::find(std::string_view shelf, const Hash& key) const {
    if (read_from_.empty()) return std::nullopt;
    const fs::path file = read_from_ / shelf / key.hex();
    const Result<pallet::PalletPtr> item = pallet::open_validated(file);
    if (!item) return std::nullopt;
    if (std::error_code ignored; read_from_ == write_to_ && age_of(file) > days(1)) {
        fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    }
    return unpack((*item)->header(), file);
}

Result<Artifact> Cache::store(std::string_view shelf, const Hash& key, Artifact artifact) const {
    const fs::path file = write_to_ / shelf / key.hex();
    const Json notes = Json::object({{"remarks", diagnostics_to_json(artifact.remarks)}, {"facts", artifact.facts}});
    ScratchFile scratch = DH_TRY(ScratchFile::create(file, {.durable = false}));
    const pallet::PalletPtr item = DH_TRY(write_pallet(
        scratch.file(), {.id = "cache.item", .version = "0.0.0", .description = notes.compact()}, artifact.entries));
    DH_TRY(scratch.commit());
    artifact.entries = unpack(item->header(), file).entries;
    return artifact;
}

Result<Artifact> Cache::find_or_make(std::string_view shelf, const Hash& key,
                                     const std::function<Result<Artifact>()>& make) const {
    if (std::optional<Artifact> found = find(shelf, key)) return *std::move(found);
    return store(shelf, key, DH_TRY(make()));
}

void Cache::prune() const {
    const fs::path mark = write_to_ / "last-pruned";
    if (!path_exists(write_to_) || age_of(mark) < days(1) || !write_file(mark, {}, {.durable = false})) return;
    for (const fs::path& shelf : list_folder(write_to_)) {
        ScratchFile::sweep(shelf);
        for (const fs::path& file : list_folder(shelf)) {
            if (std::error_code ignored; age_of(file) > keep_unused) fs::remove(file, ignored);
        }
    }
}

Result<Bytes> read_content(const pallet::NewEntry& entry) {
    if (const auto* bytes = std::get_if<Bytes>(&entry.content)) return *bytes;
    if (const auto* file = std::get_if<pallet::FileContent>(&entry.content)) return read_file(file->path);
    const auto& stored = std::get<pallet::StoredContent>(entry.content);
    return DH_TRY(pallet::Pallet::open(stored.pallet_file))->read(stored.entry);
}

}  // namespace dh::compiler
