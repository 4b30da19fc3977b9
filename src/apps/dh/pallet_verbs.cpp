#include <algorithm>

#include "apps/common/core.h"
#include "apps/dh/verbs.h"
#include "base/jobs.h"
#include "base/log.h"
#include "base/text.h"
#include "compiler/export/redistribution.h"
#include "pallet/validator.h"

namespace dh::apps {
namespace {

using pallet::Entry;
using pallet::PalletPtr;

Result<PalletPtr> open_named(const Tool& tool, const std::string& name) {
    if (name == pallet::core_id) return core_pallet();
    return names_a_file(name) ? pallet::Pallet::open(name) : DH_TRY(tool.program.workspace()).open_pallet(name);
}

Json info_json(const pallet::Header& header) {
    const pallet::Manifest& manifest = header.manifest;
    Json json = Json::object({{"id", manifest.id},
                              {"name", manifest.name},
                              {"version", manifest.version},
                              {"author", manifest.author},
                              {"description", manifest.description},
                              {"look", manifest.look},
                              {"platform", manifest.platform},
                              {"fingerprint", header.fingerprint.hex()},
                              {"companionEpoch", header.epoch},
                              {"size", header.file_size},
                              {"dependencies", Json::object()}});
    for (const auto& [id, range] : manifest.dependencies) json.edit("dependencies").set(id, range);
    Json& entries = json.set("entries", Json::array());
    for (const Entry& entry : header.entries) {
        entries.push(Json::object({{"path", entry.path},
                                   {"size", entry.size},
                                   {"storedSize", entry.stored_size},
                                   {"offset", entry.offset},
                                   {"codec", entry.codec == pallet::Codec::zstd ? "zstd" : "none"},
                                   {"sha256", entry.hash.hex()}}));
    }
    return json;
}

void print_info(const pallet::Header& header) {
    const pallet::Manifest& manifest = header.manifest;
    const auto row = [](std::string_view label, std::string_view value) {
        if (!value.empty()) print_line(fmt::format("{:<12} {}", label, value));
    };
    row("id", manifest.id);
    row("name", manifest.name);
    row("version", manifest.version);
    row("author", manifest.author);
    row("description", manifest.description);
    row("look", manifest.look);
    row("platform", manifest.platform);
    row("fingerprint", header.fingerprint.hex());
    for (const auto& [id, range] : manifest.dependencies) row("depends on", fmt::format("{} {}", id, range));
    row("size", fmt::format("{} in {} entries", size_text(header.file_size), header.entries.size()));
    print_line("");
    print_line(fmt::format("{:>11} {:>11}  path", "size", "stored"));
    for (const Entry& entry : header.entries) {
        print_line(fmt::format("{:>11} {:>11}  {}", size_text(entry.size), size_text(entry.stored_size), entry.path));
    }
}

Result<int> run_info(const Tool& tool, const std::string& name, bool header_only) {
    const PalletPtr pallet = DH_TRY(open_named(tool, name));
    if (!header_only && name != pallet::core_id) DH_TRY(validate(*pallet));
    if (tool.json) print_json(info_json(pallet->header()));
    if (!tool.json) print_info(pallet->header());
    return 0;
}

/// Each path names an entry or a folder of them. No paths means all.
Result<std::vector<const Entry*>> choose_entries(const pallet::Header& header, std::vector<std::string> paths) {
    for (std::string& path : paths) path = (fs::path("/") / path / "").lexically_normal().string().substr(1);
    if (paths.empty()) paths.emplace_back();
    std::vector<const Entry*> chosen;
    std::vector<bool> found(paths.size());
    for (const Entry& entry : header.entries) {
        for (std::size_t i = 0; i < paths.size(); ++i) {
            if (!(entry.path + '/').starts_with(paths[i])) continue;
            found[i] = true;
            if (chosen.empty() || chosen.back() != &entry) chosen.push_back(&entry);
        }
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (found[i] || paths[i].empty()) continue;
        paths[i].pop_back();
        std::vector<std::string> known;
        for (const Entry& entry : header.entries) known.push_back(entry.path);
        return error("missingAsset", "the pallet {} has no \"{}\"", header.manifest.id, paths[i])
            .with_remedy(did_you_mean(paths[i], known));
    }
    return chosen;
}

Result<> extract_entry(const pallet::Pallet& pallet, const Entry& entry, const fs::path& folder) {
    const fs::path path = folder / entry.path;
    if (!is_inside(path.parent_path(), folder)) {
        return error("linkOutside", R"(a link would put "{}" outside "{}")", entry.path, folder.string());
    }
    ScratchFile output = DH_TRY(ScratchFile::create(path, {.durable = false}));
    std::uint64_t written = 0;
    DH_TRY(pallet.stream(entry, [&](ByteView piece) {
        return output.file().write_at(std::exchange(written, written + piece.size()), piece);
    }));
    return output.commit();
}

struct ExtractArguments {
    std::string pallet;
    std::vector<std::string> paths;
    std::string folder;
};

Result<int> run_extract(const Tool& tool, const ExtractArguments& given) {
    const PalletPtr pallet = DH_TRY(open_named(tool, given.pallet));
    DH_TRY(compiler::check_redistribution(DH_TRY(tool.program.workspace()), *pallet));
    const std::vector<const Entry*> entries = DH_TRY(choose_entries(pallet->header(), given.paths));
    DH_TRY(make_folder(given.folder));
    std::vector<Result<>> outcomes(entries.size());
    parallel_for(entries.size(),
                 [&](std::size_t index) { outcomes[index] = extract_entry(*pallet, *entries[index], given.folder); });

    Json written = Json::array();
    for (std::size_t index = 0; index < entries.size(); ++index) {
        DH_TRY(std::move(outcomes[index]));
        written.push(entries[index]->path);
    }
    if (tool.json) print_json(Json::object({{"folder", given.folder}, {"written", std::move(written)}}));
    if (!tool.json)
        print_line(
            fmt::format("wrote {} of {} entries to {}", entries.size(), pallet->header().entries.size(), given.folder));
    return 0;
}

}  // namespace

bool names_a_file(const std::string& name) {
    return name.contains('/') || lower_ascii(name).ends_with(".pallet") || stamp_of(name);
}

void add_pallet_verbs(Tool& tool) {
    const auto given = std::make_shared<ExtractArguments>();
    const auto quick = std::make_shared<bool>();
    tool.verb("info", "Show a compiled pallet's manifest and entries",
              [&tool, given, quick] { return run_info(tool, given->pallet, *quick); })
        .option("PALLET", given->pallet, "A .pallet file or a pallet ID")
        .required()
        .flag("--quick", *quick, "Read the header alone, and do not check the entries");
    tool.verb("extract", "Write a compiled pallet's entries out as files",
              [&tool, given] { return run_extract(tool, *given); })
        .option("PALLET", given->pallet, "A .pallet file or a pallet ID")
        .required()
        .option("PATH", given->paths, "Entries or folders of them; all if none")
        .option("-o,--output", given->folder, "The folder to write to")
        .required();
}

}  // namespace dh::apps
