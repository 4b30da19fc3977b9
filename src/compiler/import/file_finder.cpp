#include "compiler/import/file_finder.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.h"
#include "pallet/barcode.h"

namespace dh::compiler {
namespace {

/// A model may lie in a home folder; the search stops there rather than walk the whole disk.
constexpr std::size_t max_entries_searched = 100'000;

/// How many parts, counted from the file name, two paths share.
std::size_t shared_tail(std::string_view first, std::string_view second) {
    const auto ours = split(first, '/');
    const auto theirs = split(second, '/');
    return std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first - ours.rbegin();
}

}  // namespace

bool is_image_name(std::string_view name) {
    static constexpr std::array<std::string_view, 10> known{".png", ".jpg", ".jpeg", ".webp", ".tga",
                                                            ".bmp", ".psd", ".tif",  ".tiff", ".dds"};
    return std::ranges::find(known, lower_ascii(pallet::extension_of(name))) != known.end();
}

struct FileFinder::Index {
    std::once_flag built;
    std::mutex reporting;
    /// By folded stem, shallowest first.
    std::multimap<std::string, fs::path> files;
};

FileFinder::FileFinder(const fs::path& model, const ModelSearch& search)
    : model_folder_(model.has_parent_path() ? model.parent_path() : "."),
      search_(search),
      index_(std::make_unique<Index>()) {}

FileFinder::~FileFinder() = default;

bool FileFinder::may_read(const fs::path& path) const {
    return std::ranges::any_of(search_.folders, [&](const fs::path& folder) { return is_inside(path, folder); }) &&
           stamp_of(path);
}

const FileFinder::Index& FileFinder::index() const {
    std::call_once(index_->built, [&] {
        std::vector<fs::path> folders = search_.folders;
        std::size_t searched = 0;
        for (std::size_t next = 0; next < folders.size() && searched < max_entries_searched; ++next) {
            for (fs::path& entry : list_folder(folders[next])) {
                ++searched;
                const std::string name = entry.filename().string();
                std::error_code ignored;
                if (!fs::is_directory(fs::symlink_status(entry, ignored))) {
                    index_->files.emplace(folded(pallet::stem_of(name)), std::move(entry));
                } else if (!name.starts_with('.')) {
                    folders.push_back(std::move(entry));
                }
            }
        }
    });
    return *index_;
}

fs::path FileFinder::find(const std::string& path) const {
    if (may_read(model_folder_ / path)) return model_folder_ / path;

    const std::string wanted = folded(path);
    const bool image = is_image_name(wanted);
    // Another download's "scene.bin" would be the wrong geometry, so a buffer is not taken from other folders.
    const std::string in_place = folded((model_folder_ / path).lexically_normal().string());
    fs::path best;
    std::size_t best_score = 0;
    const auto [first, last] = index().files.equal_range(std::string(pallet::stem_of(wanted)));
    for (auto entry = first; entry != last; ++entry) {
        const std::string found = folded(entry->second.lexically_normal().string());
        const bool fits = image ? is_image_name(found) : found == in_place;
        const std::size_t score = 1 + shared_tail(wanted, found);
        if (!fits || score <= best_score || !may_read(entry->second)) continue;
        best = entry->second;
        best_score = score;
    }
    return best;
}

Result<Bytes> FileFinder::read(std::string_view written) const {
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    const fs::path found = find(path);
    if (found.empty()) {
        std::vector<std::string> folders;
        folders.reserve(search_.folders.size());
        for (const fs::path& folder : search_.folders) folders.push_back('"' + folder.string() + '"');
        return error("missingFile", R"(found neither "{}" nor a file named like "{}" under {}, where a model may look)",
                     path, fs::path(path).filename().string(), joined(folders, " or "))
            .with_remedy(std::string(search_.remedy));
    }
    if (search_.on_read) {
        const std::scoped_lock lock(index_->reporting);
        search_.on_read(found);
    }
    return read_file(found);
}

}  // namespace dh::compiler
