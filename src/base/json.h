#pragma once

#include <concepts>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/result.h"

namespace dh {

struct JsonMember;

/// A JSON value whose objects keep their order. Reading never fails: a missing key, or a value of another type, reads
/// as null, empty or the fallback.
class Json {
public:
    using Array = std::vector<Json>;
    using Object = std::vector<JsonMember>;

    Json() noexcept;
    Json(bool value);
    Json(double value);
    /// Kept as the shortest decimal that gives the same float, so 0.1F is written 0.1.
    Json(float value);
    template <std::integral T>
    Json(T value) : Json(static_cast<double>(value)) {}
    Json(std::string value);
    Json(std::string_view value);
    Json(const char* value);
    explicit Json(Array items);
    explicit Json(Object members);
    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(Json other) noexcept;
    ~Json();

    [[nodiscard]] static Json object(std::initializer_list<JsonMember> members);
    [[nodiscard]] static Json object();
    [[nodiscard]] static Json array(std::initializer_list<Json> items = {});
    template <class Range>
    [[nodiscard]] static Json array_of(const Range& range) {
        Json result = array();
        for (const auto& item : range) result.push(item);
        return result;
    }

    [[nodiscard]] bool is_null() const { return value_.index() == 0; }
    [[nodiscard]] bool is_bool() const { return value_.index() == 1; }
    [[nodiscard]] bool is_number() const { return value_.index() == 2; }
    [[nodiscard]] bool is_string() const { return value_.index() == 3; }
    [[nodiscard]] bool is_array() const { return value_.index() == 4; }
    [[nodiscard]] bool is_object() const { return value_.index() == 5; }

    [[nodiscard]] bool boolean(bool fallback = false) const;
    [[nodiscard]] double number(double fallback = 0) const;
    /// Saturates, so the result is finite.
    [[nodiscard]] float real(float fallback = 0) const;
    /// The fallback too for a fraction, or past 2^53 where a double is no longer exact.
    [[nodiscard]] std::int64_t integer(std::int64_t fallback = 0) const;
    [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;
    [[nodiscard]] std::span<const Json> items() const;
    [[nodiscard]] std::span<const JsonMember> members() const;
    [[nodiscard]] const Json& operator[](std::string_view key) const;
    [[nodiscard]] const Json& operator[](std::size_t index) const;
    /// Tells an absent key from a null one.
    [[nodiscard]] const Json* find(std::string_view key) const;
    [[nodiscard]] Json* find(std::string_view key);

    // Each of these first turns a value of another type into an empty array or object.
    Array& edit_items();
    Object& edit_members();
    Json& push(Json item);
    /// The member, added as null if absent.
    Json& edit(std::string_view key);
    Json& set(std::string_view key, Json value);
    void erase(std::string_view key);

    /// Compares values alone, not origins; members must be in the same order.
    bool operator==(const Json& other) const;

    /// On one line, with no spaces. A number that is not finite is written as null.
    [[nodiscard]] std::string compact() const;
    /// For people to edit: indented, short values kept on one line, ending in a newline.
    [[nodiscard]] std::string pretty() const;

    Origin origin;

private:
    std::variant<std::monostate, bool, double, std::string, Array, Object> value_;
};

struct JsonMember {
    std::string key;
    Json value;
    /// Of the key.
    Origin origin;
};

}  // namespace dh
