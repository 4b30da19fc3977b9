#pragma once

// What a build derives from a file is kept under the hash of all that went into it. Each item is itself a small pallet,
// so it checks itself, and its entries are copied into the output already compressed and hashed.

#include "base/json.h"
#include "pallet/writer.h"

namespace dh::compiler {

/// Raise it when the same sources come to compile to other bytes, for a reason outside the cook layer.
inline constexpr std::uint32_t compiler_revision = 3;

/// A hasher for a key, started with the kind of work and every revision that could change its result.
[[nodiscard]] Hasher start_key(std::string_view work);

[[nodiscard]] Json diagnostics_to_json(const Diagnostics& diagnostics);
[[nodiscard]] Diagnostics diagnostics_from_json(const Json& json);

/// One piece of work's results.
struct Artifact {
    std::vector<pallet::NewEntry> entries;
    /// What the work had to say, to be said again each time that it is reused.
    Diagnostics remarks;
    /// Anything else that its maker wants back.
    Json facts;
};

/// Safe to share between threads and processes.
class Cache {
public:
    /// Items are looked for in `read_from`, unless that is empty, and put in `write_to`.
    Cache(fs::path read_from, fs::path write_to) : read_from_(std::move(read_from)), write_to_(std::move(write_to)) {}

    /// `shelf` is a subfolder. A damaged item is a miss.
    [[nodiscard]] std::optional<Artifact> find(std::string_view shelf, const Hash& key) const;
    /// Gives the artifact back with its entries on disk rather than in memory.
    [[nodiscard]] Result<Artifact> store(std::string_view shelf, const Hash& key, Artifact artifact) const;
    [[nodiscard]] Result<Artifact> find_or_make(std::string_view shelf, const Hash& key,
                                                const std::function<Result<Artifact>()>& make) const;

    /// Removes items that nothing has used for a month. Looks at most once a day.
    void prune() const;

private:
    fs::path read_from_;
    fs::path write_to_;
};

/// An entry's content, wherever it is.
[[nodiscard]] Result<Bytes> read_content(const pallet::NewEntry& entry);

}  // namespace dh::compiler
