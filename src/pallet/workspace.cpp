#include "pallet/workspace.h"

#include <algorithm>

#include "base/json_reader.h"
#include "base/system.h"
#include "base/text.h"

namespace dh::pallet {
namespace {

constexpr std::string_view pallet_extension = ".pallet";

Result<WorkspaceConfig> read_config(const fs::path& path, Diagnostics& warnings) {
    const std::string text = DH_TRY(decode_json_text(DH_TRY(read_file(path, mib))));
    Json json = DH_TRY(parse_json(text));
    Diagnostics problems;
    check_value(json, config_type(), {}, problems);
    std::optional<Diagnostic> failure;
    for (Diagnostic& problem : problems) {
        locate(problem, text);
        if (problem.severity == Severity::error && !failure) {
            failure = std::move(problem);
        } else {
            warnings.push_back(std::move(problem).in_file(path));
        }
    }
    if (failure) return *std::move(failure);

    WorkspaceConfig config;
    const auto read_folder = [&](std::string_view key, std::string& folder) {
        if (!json[key].text().empty()) folder = json[key].text();
        std::replace(folder.begin(), folder.end(), '\\', '/');
    };
    const auto read_count = [&](std::string_view key, std::uint32_t& count) {
        count = static_cast<std::uint32_t>(json[key].integer(count));
    };
    read_folder("sourceDirectory", config.source_directory);
    read_folder("palletsDirectory", config.pallets_directory);
    read_count("watchDebounceMs", config.watch_debounce_ms);
    read_count("proxyTriangles", config.proxy_triangles);
    read_count("proxyBytes", config.proxy_bytes);
    config.incoming_transfers_enabled = json["incomingTransfersEnabled"].boolean(true);
    config.outgoing_transfers_enabled = json["outgoingTransfersEnabled"].boolean(true);
    return config;
}

// Null if the folder has none.
Result<PalletPtr> open_in(const fs::path& folder, std::string_view id) {
    if (const fs::path named = folder / std::string(id).append(pallet_extension); path_exists(named)) {
        PalletPtr pallet = DH_TRY(Pallet::open(named));
        if (pallet->id() == id) return pallet;
    }
    PalletPtr match;
    for (const fs::path& path : list_folder(folder)) {
        if (lower_ascii(path.extension().string()) != pallet_extension) continue;
        const Result<PalletPtr> pallet = Pallet::open(path);
        if (!pallet || (*pallet)->id() != id) continue;
        if (match && match->fingerprint() != (*pallet)->fingerprint()) {
            return error("ambiguousPallet", R"("{}" and "{}" are both the pallet {})", match->file()->path().string(),
                         path.string(), id)
                .with_remedy("remove the one that you do not want");
        }
        match = *pallet;
    }
    return match;
}

}  // namespace

const Type& config_type() {
    using namespace types;
    static const TypePtr type = record(
        "dh-config.jsonc", "A workspace's settings.",
        {
            {"$schema", text(), "For editors."},
            {"sourceDirectory", text(), "Where source pallets are. Default `Source`."},
            {"palletsDirectory", text(), "Where compiled pallets go. Default `Pallets`."},
            {"watchDebounceMs", integer(0, 60000), "How long `dh watch` waits for changes to stop. Default 100."},
            {"proxyTriangles", integer(0, 65535), "The most triangles in a stand-in. Default 512."},
            {"proxyBytes", integer(44, 1000000), "The most bytes in a stand-in. Default 6144."},
            {"incomingTransfersEnabled", boolean(),
             "Whether pallets may be received from other players. Default true."},
            {"outgoingTransfersEnabled", boolean(), "Whether pallets may be sent to other players. Default true."},
        });
    return *type;
}

fs::path Workspace::find_root(const fs::path& flag) {
    if (!flag.empty()) return flag;
    if (const auto named = environment("DH_WORKSPACE")) return *named;
    std::error_code ignored;
    for (fs::path folder = fs::current_path(ignored); !folder.empty(); folder = folder.parent_path()) {
        if (path_exists(folder / config_name)) return folder;
        if (folder == folder.root_path()) break;
    }
    return documents_folder() / "DigitalHeaven";
}

Result<Workspace> Workspace::open(const fs::path& root, Diagnostics& warnings) {
    std::error_code ignored;
    Workspace workspace{fs::absolute(root, ignored).lexically_normal()};
    if (!workspace.root.has_filename()) workspace.root = workspace.root.parent_path();
    if (const fs::path path = workspace.root / config_name; path_exists(path)) {
        Result<WorkspaceConfig> config = read_config(path, warnings);
        if (!config) return std::move(config.error()).in_file(path);
        workspace.config = *std::move(config);
    }
    return workspace;
}

fs::path Workspace::output_path(std::string_view id, std::string_view platform) const {
    return pallets() / platform / std::string(id).append(pallet_extension);
}

Result<PalletPtr> Workspace::open_pallet(std::string_view id) const {
    DH_TRY(check_id(id));
    for (const fs::path& folder : {pallets(), received()}) {
        if (PalletPtr pallet = DH_TRY(open_in(folder, id))) return pallet;
    }
    std::vector<std::string> names;
    for (const fs::path& path : list_folder(pallets())) names.push_back(path.stem());
    std::string remedy = path_exists(sources() / folder_of_id(id)) ? "run: dh build" : did_you_mean(id, names);
    return error("missingPallet", "there is no compiled pallet {} in \"{}\"", id, pallets().string())
        .with_remedy(std::move(remedy));
}

Result<Closure> Workspace::open_closure(std::string_view id, PalletPtr core, Diagnostics& warnings) const {
    return pallet::open_closure(
        id, [this](std::string_view member) { return open_pallet(member); }, std::move(core), warnings);
}

}  // namespace dh::pallet
