#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "base/file.h"
#include "base/json.h"

namespace dh {

template <class T>
class Preference;

/// A program's named settings: typed, ranged, with help. Declare them all and `load`; after that any thread may use
/// them.
class Preferences {
public:
    using TextCheck = Result<> (*)(std::string_view);
    enum class Keep : std::uint8_t { this_launch, always };

    Preference<bool> add_flag(const std::string& name, bool initial, std::string help);
    Preference<std::int64_t> add_integer(const std::string& name, std::int64_t initial, std::int64_t min,
                                         std::int64_t max, std::string help);
    Preference<double> add_number(const std::string& name, double initial, double min, double max, std::string help);
    Preference<std::string> add_text(const std::string& name, std::string initial, TextCheck check, std::string help);

    /// Reads the user's file, where later changes are also kept. What cannot be used is a warning: the program starts.
    void load(const fs::path& home, Diagnostics& warnings);
    /// Sets a preference from text as a user types it.
    [[nodiscard]] Result<> set(std::string_view name, std::string_view text, Keep keep);
    /// Sets each "NAME=VALUE" for this launch.
    [[nodiscard]] Result<> set_for_launch(std::span<const std::string> assignments);

    [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(name); }
    [[nodiscard]] std::vector<std::string> names() const;
    /// These take a name that it has.
    [[nodiscard]] Json value(std::string_view name) const;
    [[nodiscard]] std::string text(std::string_view name) const;
    /// What it does, what it takes and its default.
    [[nodiscard]] std::string help(std::string_view name) const;

private:
    struct Entry {
        Json initial;
        Json value;
        std::string help;
        /// "a number from 0 to 1"
        std::string takes;
        std::function<Result<Json>(std::string_view)> parse;
    };

    void add(const std::string& name, Entry entry);
    [[nodiscard]] const Entry& entry_of(std::string_view name) const;
    [[nodiscard]] Result<> keep_in_file(std::string_view name, const Json& value) const;

    std::map<std::string, Entry, std::less<>> entries_;
    fs::path file_;
    mutable std::mutex mutex_;
};

/// Reads one preference's current value.
template <class T>
class Preference {
public:
    Preference(const Preferences& owner, std::string name) : owner_(&owner), name_(std::move(name)) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] T operator()() const {
        const Json value = owner_->value(name_);
        if constexpr (std::same_as<T, bool>) {
            return value.boolean();
        } else if constexpr (std::same_as<T, std::string>) {
            return std::string(value.text());
        } else {
            return static_cast<T>(value.number());
        }
    }

private:
    const Preferences* owner_;
    std::string name_;
};

/// Nothing unless all of the text is a number in the range.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, double min, double max);

}  // namespace dh
