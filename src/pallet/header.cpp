#include "pallet/header.h"

#include <algorithm>
#include <unordered_map>

#include "base/json_reader.h"
#include "base/text.h"
#include "pallet/barcode.h"
#include "pallet/version.h"

namespace dh::pallet {
namespace {

constexpr std::string_view magic = "DHPALLET";

Hash fingerprint_of(const Hash& content_checksum, std::uint32_t epoch) {
    return Hasher().add(content_checksum.bytes).add(std::as_bytes(std::span(&epoch, 1))).finish();
}

Hash data_checksum_of(std::span<const Entry> entries) {
    Hasher hasher;
    for (const Entry& entry : entries) hasher.add(entry.hash.bytes);
    return hasher.finish();
}

Diagnostic damaged(std::string_view how) {
    return error("damagedPallet", "this pallet is damaged: {}", how).with_remedy("build it or download it again");
}

Result<Manifest> read_manifest(const Json& json) {
    const auto text = [&](std::string_view key) { return std::string(json[key].text()); };
    Manifest manifest{text("id"), text("name"), text("version"), text("author"), text("description"), text("look")};
    manifest.platform = json["buildInfo"]["platform"].text();
    DH_TRY(check_id(manifest.id));
    DH_TRY(Version::parse(manifest.version));
    if (!manifest.look.empty()) DH_TRY(Barcode::parse(manifest.look));
    if (json["dependencies"].members().size() > max_dependencies) {
        return error("tooLarge", "this pallet has more than {} dependencies", max_dependencies);
    }
    for (const JsonMember& member : json["dependencies"].members()) {
        DH_TRY(check_id(member.key));
        DH_TRY(VersionRange::parse(member.value.text()));
        manifest.dependencies.push_back({member.key, std::string(member.value.text())});
    }
    return manifest;
}

Result<Entry> read_entry(const Json& json, std::uint64_t offset) {
    Entry entry{std::string(json["path"].text()), static_cast<std::uint64_t>(json["size"].integer(-1)),
                static_cast<std::uint64_t>(json["storedSize"].integer(-1)), offset};
    DH_TRY(check_path(entry.path));
    const std::optional<Hash> hash = Hash::from_hex(json["sha256"].text());
    const std::string_view codec = json["codec"].text();
    const bool sizes_fit = codec == "zstd" ? entry.stored_size > 0 && entry.stored_size <= 2 * entry.size
                                           : codec == "none" && entry.stored_size == entry.size;
    if (!hash || entry.size > max_entry_size || !sizes_fit) {
        return damaged(fmt::format("\"{}\" has an impossible size, codec or hash", entry.path));
    }
    entry.codec = codec == "zstd" ? Codec::zstd : Codec::none;
    entry.hash = *hash;
    return entry;
}

// Every entry must be able to exist beside the others on any file system.
Result<> check_distinct(std::span<const Entry> entries) {
    std::unordered_map<std::string, const Entry*> seen(entries.size());
    const auto clash = [](const Entry& a, const Entry& b) {
        return error("pathClash", R"(the paths "{}" and "{}" cannot both exist on every system)", a.path, b.path);
    };
    for (const Entry& entry : entries) {
        const auto [found, fresh] = seen.emplace(folded(entry.path), &entry);
        if (!fresh) return clash(*found->second, entry);
    }
    for (const auto& [path, entry] : seen) {
        for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
            if (const auto file = seen.find(path.substr(0, slash)); file != seen.end()) {
                return clash(*file->second, *entry);
            }
        }
    }
    return {};
}

}  // namespace

EntryKind entry_kind(std::string_view path) {
    const std::string_view extension = extension_of(path);
    if (!extension.starts_with(".dh-")) return EntryKind::portable;
    if (extension == ".dh-proxy") return EntryKind::stand_in;
    if (extension == ".dh-mapthumb") return EntryKind::thumbnail;
    return extension == ".dh-mesh" || extension == ".dh-mips" ? EntryKind::cooked : EntryKind::definition;
}

bool lies_before(std::string_view a, std::string_view b) {
    return std::pair(entry_kind(a), a) < std::pair(entry_kind(b), b);
}

const Entry* Header::find(std::string_view path) const {
    const auto found = std::ranges::lower_bound(entries, path, lies_before, &Entry::path);
    return found != entries.end() && found->path == path ? &*found : nullptr;
}

Result<Preamble> read_preamble(ByteView bytes) {
    ByteReader reader(bytes);
    if (text_of(reader.get_bytes(magic.size())) != magic) return error("notAPallet", "this is not a compiled pallet");
    const auto version = reader.get<std::uint32_t>();
    if (reader.ok() && version != container_version) {
        return error("containerVersion", "this pallet has container version {}, and this program reads version {}",
                     version, container_version);
    }
    const Preamble preamble{reader.get<std::uint64_t>(), reader.get<Hash>(), reader.get<Hash>()};
    if (!reader.ok()) return damaged("it ends inside its preamble");
    if (preamble.header_size > max_header_size) {
        return error("tooLarge", "this pallet's header is {}; the limit is {}", size_text(preamble.header_size),
                     size_text(max_header_size));
    }
    return preamble;
}

Result<Header> read_header(const Preamble& preamble, ByteView bytes) {
    if (bytes.size() != preamble.header_size || sha256(bytes) != preamble.content_checksum) {
        return damaged("its header does not match its checksum");
    }
    const Result<Json> parsed = parse_json(text_of(bytes), {.max_values = 6 * max_entries + 1024});
    if (!parsed) return damaged("its header is unreadable: " + parsed.error().message);
    const Json& json = *parsed;

    Header header{.epoch = static_cast<std::uint32_t>(json["buildInfo"]["companionEpoch"].integer()),
                  .fingerprint = preamble.fingerprint,
                  .data_offset = preamble_size + bytes.size()};
    if (fingerprint_of(preamble.content_checksum, header.epoch) != header.fingerprint) {
        return damaged("its header does not match its fingerprint");
    }
    header.manifest = DH_TRY(read_manifest(json));

    const std::span<const Json> items = json["entries"].items();
    if (items.size() > max_entries) return error("tooLarge", "this pallet has more than {} entries", max_entries);
    header.entries.reserve(items.size());
    header.file_size = header.data_offset;
    for (const Json& item : items) {
        header.entries.push_back(DH_TRY(read_entry(item, header.file_size)));
        header.file_size += header.entries.back().stored_size;
    }
    DH_TRY(check_distinct(header.entries));
    if (!std::ranges::is_sorted(header.entries, lies_before, &Entry::path))
        return damaged("its entries are out of order");
    if (Hash::from_hex(json["dataChecksum"].text()) != data_checksum_of(header.entries)) {
        return damaged("its entries do not match its data checksum");
    }
    return header;
}

Bytes write_header(const Header& header) {
    const Manifest& manifest = header.manifest;
    Json json = Json::object({{"id", manifest.id}, {"name", manifest.name}, {"version", manifest.version}});
    if (!manifest.author.empty()) json.set("author", manifest.author);
    if (!manifest.description.empty()) json.set("description", manifest.description);
    if (!manifest.look.empty()) json.set("look", manifest.look);
    Json& dependencies = json.set("dependencies", Json::object());
    for (const Dependency& dependency : manifest.dependencies) dependencies.set(dependency.id, dependency.range);
    Json& build_info = json.set("buildInfo", Json::object({{"companionEpoch", header.epoch}}));
    if (!manifest.platform.empty()) build_info.set("platform", manifest.platform);
    json.set("dataChecksum", data_checksum_of(header.entries).hex());
    Json& entries = json.set("entries", Json::array());
    for (const Entry& entry : header.entries) {
        entries.push(Json::object({{"path", entry.path},
                                   {"size", entry.size},
                                   {"storedSize", entry.stored_size},
                                   {"codec", entry.codec == Codec::zstd ? "zstd" : "none"},
                                   {"sha256", entry.hash.hex()}}));
    }
    std::string text = json.compact();
    if (header.data_offset > preamble_size + text.size()) text.resize(header.data_offset - preamble_size, ' ');

    const Hash checksum = sha256(bytes_of(text));
    ByteWriter writer;
    writer.put_bytes(bytes_of(magic));
    writer.put(container_version);
    writer.put(std::uint64_t{text.size()});
    writer.put(checksum);
    writer.put(fingerprint_of(checksum, header.epoch));
    writer.put_bytes(bytes_of(text));
    return writer.take();
}

}  // namespace dh::pallet
