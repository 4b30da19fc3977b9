#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>

#include "base/json.h"

namespace dh {
namespace {

constexpr std::size_t line_width = 100;

void write(rapidjson::Writer<rapidjson::StringBuffer>& writer, const Json& value) {
    const auto write_text = [&](std::string_view text) {
        writer.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
    };
    if (value.is_object()) {
        writer.StartObject();
        for (const JsonMember& member : value.members()) {
            write_text(member.key);
            write(writer, member.value);
        }
        writer.EndObject();
    } else if (value.is_array()) {
        writer.StartArray();
        for (const Json& item : value.items()) write(writer, item);
        writer.EndArray();
    } else if (value.is_string()) {
        write_text(value.text());
    } else if (value.is_bool()) {
        writer.Bool(value.boolean());
    } else if (!value.is_number() || !std::isfinite(value.number())) {
        writer.Null();
    } else if (static_cast<double>(value.integer()) == value.number()) {
        writer.Int64(value.integer());
    } else {
        writer.Double(value.number());
    }
}

// `lead` is what stands before the value on its line.
std::string lay_out(const Json& value, std::size_t indent, std::size_t lead) {
    if (value.items().empty() && value.members().empty()) return value.compact();
    std::vector<std::string> pieces;
    for (const Json& item : value.items()) pieces.push_back(lay_out(item, indent + 2, indent + 2));
    for (const JsonMember& member : value.members()) {
        const std::string key = Json(member.key).compact() + ": ";
        pieces.push_back(key + lay_out(member.value, indent + 2, indent + 2 + key.size()));
    }

    std::size_t width = lead + 2;
    for (const std::string& piece : pieces) width += piece.contains('\n') ? line_width : piece.size() + 2;
    const bool one_line = indent > 0 && width <= line_width;
    const std::string edge = one_line ? (value.is_object() ? " " : "") : '\n' + std::string(indent, ' ');
    const std::string step = one_line ? "" : "  ";

    std::string text = (value.is_object() ? '{' : '[') + edge + step;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data()) text.append(",").append(one_line ? " " : edge).append(step);
        text += piece;
    }
    return text + edge + (value.is_object() ? '}' : ']');
}

}  // namespace

std::string Json::compact() const {
    rapidjson::StringBuffer buffer;
    rapidjson::Writer writer(buffer);
    write(writer, *this);
    return {buffer.GetString(), buffer.GetSize()};
}

std::string Json::pretty() const {
    return lay_out(*this, 0, 0) + '\n';
}

}  // namespace dh
