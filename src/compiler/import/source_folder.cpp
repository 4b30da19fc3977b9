#include "compiler/import/source_folder.h"

#include <algorithm>

#include "base/hash.h"
#include "base/jobs.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "pallet/barcode.h"

namespace dh::compiler {
namespace {

constexpr std::string_view record_name = ".dh-import";
constexpr std::size_t max_name_bytes = 120;

/// An import can be run again, so its files need not wait for the disk.
constexpr WriteOptions replaceable{.durable = false};

bool is_windows_device(std::string_view name) {
    const std::string word = lower_ascii(name.substr(0, name.find('.')));
    const bool port =
        word.size() == 4 && (word.starts_with("com") || word.starts_with("lpt")) && std::isdigit(word[3] & 0xFF);
    return port || word == "con" || word == "prn" || word == "aux" || word == "nul";
}

/// Empty if there is no such file; one that cannot be read gets a hash that matches nothing.
std::string hash_of_file(const fs::path& path) {
    if (!path_exists(path)) return {};
    const Result<Bytes> bytes = read_file(path);
    return bytes ? sha256(*bytes).hex() : "unreadable";
}

}  // namespace

std::string safe_file_name(std::string_view name, std::string_view fallback) {
    const std::string text = composed(name);
    std::string safe;
    for (std::size_t start = 0, end = 1; start < text.size() && safe.size() < max_name_bytes; start = end++) {
        while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
        const std::string_view letter = std::string_view(text).substr(start, end - start);
        const bool allowed = is_printable(letter) && letter.find_first_of(R"(/\:*?"<>|@#)") == std::string_view::npos;
        safe += allowed ? letter : "_";
    }
    safe.erase(0, safe.find_first_not_of(". "));
    safe.erase(safe.find_last_not_of(". ") + 1);
    if (safe.empty()) return std::string(fallback);
    return is_windows_device(safe) ? '_' + safe : safe;
}

SourceFolder::SourceFolder(fs::path folder, std::string stem, ModelOrigin origin)
    : folder_(std::move(folder)), stem_(std::move(stem)), origin_(std::move(origin)) {
    // Without a readable record every file counts as edited, which loses nothing.
    if (const Result<Bytes> bytes = read_file(folder_ / record_name))
        record_ = parse_json(text_of(*bytes)).value_or(Json());
    for (const JsonMember& import : record_.members()) {
        if (import.key == stem_) continue;
        for (const JsonMember& file : import.value["files"].members()) taken_.insert(folded(file.key));
    }
}

bool SourceFolder::belongs_to_others() const {
    return !record_.members().empty() && record_.find(stem_) == nullptr;
}

Earlier SourceFolder::earlier() const {
    const Json& import = record_[stem_];
    if (import.is_null()) return Earlier::nothing;
    const std::string_view author = import["author"].text();
    if (!author.empty() && !origin_.author.empty() && author != origin_.author) return Earlier::other_author;
    const bool same = import["place"].text() == origin_.place || import["content"].text() == origin_.content;
    return same ? Earlier::same_model : Earlier::other_file;
}

std::string SourceFolder::add(std::string_view prefix, std::string_view name, std::string_view extension, Bytes bytes) {
    std::string path = fmt::format("{}{}{}", prefix, name, extension);
    for (int number = 2; !taken_.insert(folded(path)).second; ++number) {
        path = fmt::format("{}{}-{}{}", prefix, name, number, extension);
    }
    files_.emplace(path, std::move(bytes));
    return path;
}

void SourceFolder::add_shared(const std::string& path, Bytes bytes) {
    if (taken_.insert(folded(path)).second) files_.emplace(path, std::move(bytes));
}

Result<> SourceFolder::write(Diagnostics& remarks) const {
    struct Step {
        const std::string& path;
        const Bytes& bytes;
        std::string hash;
        bool edited = false;
        bool replaced = false;
        Result<> written;
    };
    const Json& before = record_[stem_]["files"];
    std::vector<Step> steps;
    steps.reserve(files_.size());
    for (const auto& [path, bytes] : files_) steps.push_back({path, bytes});
    parallel_for(steps.size(), [&](std::size_t index) {
        Step& step = steps[index];
        step.hash = sha256(step.bytes).hex();
        const std::string found = hash_of_file(folder_ / step.path);
        if (found == step.hash) return;
        step.edited = !found.empty() && found != before[step.path].text();
        step.replaced = !found.empty() && !step.edited;
        if (!step.edited) step.written = write_file(folder_ / step.path, step.bytes, replaceable);
    });

    Json after = Json::object();
    for (const Step& step : steps) {
        if (!step.written) return step.written;
        after.set(step.path, step.edited ? Json(before[step.path].text()) : Json(step.hash));
        if (!step.edited) continue;
        remarks.push_back(warning("keptEdit", "{} is not as an import left it, so your version is kept", step.path)
                              .in_file((folder_ / step.path).string())
                              .with_remedy("to take the imported version, delete the file and import again"));
    }

    // An edited definition may still name what the model no longer has.
    const bool any_edited = std::ranges::any_of(steps, &Step::edited);
    std::size_t replaced = std::ranges::count_if(steps, &Step::replaced);
    for (const JsonMember& old : before.members()) {
        const fs::path path = folder_ / old.key;
        if (files_.contains(old.key) || !pallet::check_path(old.key) || !is_inside(path, folder_)) continue;
        std::error_code failed;
        if (!any_edited && hash_of_file(path) == old.value.text() && fs::remove(path, failed)) {
            ++replaced;
        } else if (path_exists(path)) {
            after.set(old.key, old.value);
            remarks.push_back(note("keptLeftover", "{} is no longer part of the import, and is kept", old.key)
                                  .in_file(path.string()));
        }
    }
    if (replaced > 0 && earlier() == Earlier::same_model) {
        remarks.push_back(note("replacedImport",
                               R"(replaced or removed {} unedited files of the earlier import of "{}")", replaced,
                               stem_));
    } else if (replaced > 0) {
        remarks.push_back(warning("replacedImport",
                                  R"(replaced or removed {} unedited files of "{}", which came from another file)",
                                  replaced, stem_)
                              .with_remedy("to have both, import that file again with another --name"));
    }

    Json record = record_;
    record.set(stem_, Json::object({{"place", origin_.place},
                                    {"content", origin_.content},
                                    {"author", origin_.author},
                                    {"files", std::move(after)}}));
    const std::string text =
        "// What `dh import` wrote here, so that it can tell your edits from its own files.\n" + record.pretty();
    return write_file(folder_ / record_name, bytes_of(text), replaceable);
}

}  // namespace dh::compiler
