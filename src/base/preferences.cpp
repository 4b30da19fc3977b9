#include "base/preferences.h"

#include <charconv>
#include <cmath>

#include "base/json_reader.h"
#include "base/text.h"

namespace dh {
namespace {

Diagnostic wrong_value(std::string_view takes, std::string_view text) {
    return error("badValue", "takes {}, not \"{}\"", takes, text);
}

std::string as_typed(const Json& value) {
    return value.is_string() ? std::string(value.text()) : value.compact();
}

Result<Json> read_store(const fs::path& file) {
    if (!path_exists(file)) return Json::object();
    const Bytes bytes = DH_TRY(read_file(file, mib));
    const Result<std::string> text = decode_json_text(bytes);
    Result<Json> store = text ? parse_json(*text) : std::unexpected(text.error());
    if (!store) return std::move(store.error()).in_file(file.string());
    if (!store->is_object()) return error("badPreferences", "this should be a JSON object").in_file(file.string());
    return store;
}

}  // namespace

Preference<bool> Preferences::add_flag(const std::string& name, bool initial, std::string help) {
    constexpr const char* takes = "true or false";
    const auto parse = [](std::string_view text) -> Result<Json> {
        const std::string word = lower_ascii(text);
        if (word == "true" || word == "on" || word == "1") return Json(true);
        if (word == "false" || word == "off" || word == "0") return Json(false);
        return wrong_value(takes, text);
    };
    add(name, {.initial = initial, .help = std::move(help), .takes = takes, .parse = parse});
    return {*this, name};
}

Preference<std::int64_t> Preferences::add_integer(const std::string& name, std::int64_t initial, std::int64_t min,
                                                  std::int64_t max, std::string help) {
    const std::string takes = fmt::format("a whole number from {} to {}", min, max);
    const auto parse = [=](std::string_view text) -> Result<Json> {
        const std::optional<double> number = parse_number(text, static_cast<double>(min), static_cast<double>(max));
        if (!number || *number != std::floor(*number)) return wrong_value(takes, text);
        return Json(*number);
    };
    add(name, {.initial = initial, .help = std::move(help), .takes = takes, .parse = parse});
    return {*this, name};
}

Preference<double> Preferences::add_number(const std::string& name, double initial, double min, double max,
                                           std::string help) {
    const std::string takes = fmt::format("a number from {} to {}", min, max);
    const auto parse = [=](std::string_view text) -> Result<Json> {
        const std::optional<double> number = parse_number(text, min, max);
        if (!number) return wrong_value(takes, text);
        return Json(*number);
    };
    add(name, {.initial = initial, .help = std::move(help), .takes = takes, .parse = parse});
    return {*this, name};
}

Preference<std::string> Preferences::add_text(const std::string& name, std::string initial, TextCheck check,
                                              std::string help) {
    const auto parse = [check](std::string_view text) -> Result<Json> {
        DH_TRY(check(text));
        return Json(text);
    };
    add(name, {.initial = std::move(initial), .help = std::move(help), .takes = "text", .parse = parse});
    return {*this, name};
}

void Preferences::add(const std::string& name, Entry entry) {
    entry.value = entry.initial;
    DH_ASSERT(entries_.emplace(name, std::move(entry)).second);
}

void Preferences::load(const fs::path& home, Diagnostics& warnings) {
    file_ = home / "preferences.jsonc";
    Result<Json> store = read_store(file_);
    if (!store) {
        warnings.push_back(std::move(store.error()).as(Severity::warning));
        return;
    }
    for (const JsonMember& member : store->members()) {
        // The others belong to another program that shares the file.
        if (!has(member.key)) continue;
        if (Result<> done = set(member.key, as_typed(member.value), Keep::this_launch); !done) {
            warnings.push_back(std::move(done.error()).in_file(file_.string()).as(Severity::warning));
        }
    }
}

Result<> Preferences::set(std::string_view name, std::string_view text, Keep keep) {
    const auto found = entries_.find(name);
    if (found == entries_.end()) {
        return error("unknownPreference", "there is no preference \"{}\"", name)
            .with_remedy(did_you_mean(name, names()));
    }
    Result<Json> value = found->second.parse(text);
    if (!value) {
        value.error().message = fmt::format("{}: {}", name, value.error().message);
        return std::move(value.error());
    }
    {
        const std::scoped_lock lock(mutex_);
        found->second.value = *value;
    }
    return keep == Keep::always && !file_.empty() ? keep_in_file(name, *value) : Result<>();
}

Result<> Preferences::keep_in_file(std::string_view name, const Json& value) const {
    const File guard = DH_TRY(File::open_writable(file_.parent_path() / ".preferences.lock"));
    guard.lock();
    Result<Json> store = read_store(file_);
    if (!store)
        return std::move(store.error()).with_remedy("until this file is mended or removed, changes last one launch");
    store->set(name, value);
    return write_file(file_, bytes_of(store->pretty()), {.durable = false, .owner_only = true});
}

Result<> Preferences::set_for_launch(std::span<const std::string> assignments) {
    for (const std::string_view assignment : assignments) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string_view::npos) return error("badValue", "\"{}\" is not KEY=VALUE", assignment);
        DH_TRY(set(trimmed(assignment.substr(0, equals)), assignment.substr(equals + 1), Keep::this_launch));
    }
    return {};
}

std::vector<std::string> Preferences::names() const {
    std::vector<std::string> result;
    result.reserve(entries_.size());
    for (const auto& [name, entry] : entries_) result.push_back(name);
    return result;
}

const Preferences::Entry& Preferences::entry_of(std::string_view name) const {
    const auto found = entries_.find(name);
    DH_ASSERT(found != entries_.end());
    return found->second;
}

Json Preferences::value(std::string_view name) const {
    const std::scoped_lock lock(mutex_);
    return entry_of(name).value;
}

std::string Preferences::text(std::string_view name) const {
    return as_typed(value(name));
}

std::string Preferences::help(std::string_view name) const {
    const Entry& entry = entry_of(name);
    return fmt::format("{} ({}; default {})", entry.help, entry.takes, entry.initial.compact());
}

std::optional<double> parse_number(std::string_view text, double min, double max) {
    double number = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
    if (problem == std::errc() && end == text.end() && number >= min && number <= max) return number;
    return std::nullopt;
}

}  // namespace dh
