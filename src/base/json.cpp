#include "base/json.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace dh {
namespace {

const Json& null_value() {
    static const Json value;
    return value;
}

double shortest_decimal(float value) {
    std::array<char, 32> digits{};
    double widened = value;
    std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr, widened);
    return widened;
}

}  // namespace

Json::Json() noexcept = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(float value) : value_(shortest_decimal(value)) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
    origin = other.origin;
    value_ = std::move(other.value_);
    return *this;
}

Json Json::object(std::initializer_list<JsonMember> members) {
    return Json(Object(members));
}

Json Json::object() {
    return Json(Object());
}

Json Json::array(std::initializer_list<Json> items) {
    return Json(Array(items));
}

bool Json::boolean(bool fallback) const {
    return is_bool() ? std::get<bool>(value_) : fallback;
}

double Json::number(double fallback) const {
    return is_number() ? std::get<double>(value_) : fallback;
}

float Json::real(float fallback) const {
    constexpr double largest = std::numeric_limits<float>::max();
    return is_number() ? static_cast<float>(std::clamp(number(), -largest, largest)) : fallback;
}

std::int64_t Json::integer(std::int64_t fallback) const {
    const double value = number(0.5);
    return std::abs(value) <= 0x1p53 && value == std::trunc(value) ? static_cast<std::int64_t>(value) : fallback;
}

std::string_view Json::text(std::string_view fallback) const {
    return is_string() ? std::string_view(std::get<std::string>(value_)) : fallback;
}

std::span<const Json> Json::items() const {
    return is_array() ? std::span(std::get<Array>(value_)) : std::span<const Json>();
}

std::span<const JsonMember> Json::members() const {
    return is_object() ? std::span(std::get<Object>(value_)) : std::span<const JsonMember>();
}

const Json& Json::operator[](std::string_view key) const {
    const Json* found = find(key);
    return found != nullptr ? *found : null_value();
}

const Json& Json::operator[](std::size_t index) const {
    return index < items().size() ? items()[index] : null_value();
}

const Json* Json::find(std::string_view key) const {
    for (const JsonMember& member : members()) {
        if (member.key == key) return &member.value;
    }
    return nullptr;
}

Json* Json::find(std::string_view key) {
    return const_cast<Json*>(std::as_const(*this).find(key));
}

Json::Array& Json::edit_items() {
    return is_array() ? std::get<Array>(value_) : value_.emplace<Array>();
}

Json::Object& Json::edit_members() {
    return is_object() ? std::get<Object>(value_) : value_.emplace<Object>();
}

Json& Json::push(Json item) {
    return edit_items().emplace_back(std::move(item));
}

Json& Json::edit(std::string_view key) {
    if (Json* found = find(key)) return *found;
    return edit_members().emplace_back(JsonMember{std::string(key)}).value;
}

Json& Json::set(std::string_view key, Json value) {
    return edit(key) = std::move(value);
}

void Json::erase(std::string_view key) {
    std::erase_if(edit_members(), [&](const JsonMember& member) { return member.key == key; });
}

bool Json::operator==(const Json& other) const {
    const auto same_member = [](const JsonMember& a, const JsonMember& b) {
        return a.key == b.key && a.value == b.value;
    };
    return value_.index() == other.value_.index() && boolean() == other.boolean() && number() == other.number() &&
           text() == other.text() && std::ranges::equal(items(), other.items()) &&
           std::ranges::equal(members(), other.members(), same_member);
}

}  // namespace dh
