#include "base/json_reader.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text.h"

namespace dh {
namespace {

// Builds values from the parser's events. The parser tells where a token ends, so where the next one starts is found by
// stepping over what lies between.
class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
public:
    Builder(std::string_view text, const rapidjson::MemoryStream& stream, const JsonOptions& options)
        : text_(text), stream_(stream), options_(options) {}

    // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method): rapidjson's names.
    bool Null() { return add_scalar({}); }
    bool Bool(bool value) { return add_scalar(value); }
    bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*copy*/) {
        double value = 0;
        if (std::from_chars(digits, digits + size, value).ec != std::errc() &&
            !std::string_view(digits, size).substr(1).contains('-')) {
            return refuse(error("badJson", "this number is too large"));
        }
        return add_scalar(value);
    }
    bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
        return add_scalar(std::string(text, size));
    }
    bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
        keys_.emplace_back(std::string(text, size), next_token());
        cursor_ = stream_.Tell();
        return true;
    }
    bool StartObject() { return open(); }
    bool StartArray() { return open(); }
    bool EndObject(rapidjson::SizeType /*count*/) {
        const std::span<Json> values = std::span(values_).subspan(starts_.back());
        const std::size_t first_key = keys_.size() - values.size();
        Json::Object& members = values_[starts_.back() - 1].edit_members();
        members.reserve(values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            auto& [key, origin] = keys_[first_key + i];
            members.push_back({std::move(key), std::move(values[i]), origin});
        }
        keys_.resize(first_key);
        return close();
    }
    bool EndArray(rapidjson::SizeType /*count*/) {
        const std::span<Json> values = std::span(values_).subspan(starts_.back());
        values_[starts_.back() - 1].edit_items() =
            Json::Array(std::make_move_iterator(values.begin()), std::make_move_iterator(values.end()));
        return close();
    }
    // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

    Json take() { return std::move(values_.front()); }
    std::optional<Diagnostic> refusal;

private:
    Origin next_token() {
        while (cursor_ < text_.size()) {
            const char letter = text_[cursor_];
            if (letter == '/') {
                const std::string_view end = text_.substr(cursor_).starts_with("/*") ? "*/" : "\n";
                cursor_ = std::min(text_.find(end, cursor_ + 2), text_.size()) + end.size();
            } else if (letter == ',' || letter == ':' || (letter >= 0 && letter <= ' ')) {
                ++cursor_;
            } else {
                break;
            }
        }
        return {options_.document, static_cast<std::uint32_t>(cursor_)};
    }

    bool refuse(Diagnostic why) {
        refusal = std::move(why).at(next_token());
        return false;
    }

    bool add(Json&& value) {
        if (++count_ > options_.max_values) {
            return refuse(error("tooLarge", "this JSON has more than {} values", options_.max_values));
        }
        values_.emplace_back(std::move(value)).origin = next_token();
        return true;
    }

    bool add_scalar(Json&& value) {
        if (!add(std::move(value))) return false;
        cursor_ = stream_.Tell();
        return true;
    }

    bool open() {
        if (starts_.size() == max_json_depth) {
            return refuse(error("tooDeep", "this JSON nests more than {} levels deep", max_json_depth));
        }
        if (!add({})) return false;
        starts_.push_back(values_.size());
        ++cursor_;
        return true;
    }

    bool close() {
        values_.resize(starts_.back());
        starts_.pop_back();
        cursor_ = next_token().offset + 1;
        return true;
    }

    std::string_view text_;
    const rapidjson::MemoryStream& stream_;
    JsonOptions options_;
    std::size_t cursor_ = 0;
    std::size_t count_ = 0;
    /// Each open array or object, followed by what it holds so far.
    std::vector<Json> values_;
    std::vector<std::size_t> starts_;
    std::vector<std::pair<std::string, Origin>> keys_;
};

Diagnostic syntax_error(rapidjson::ParseErrorCode code, std::string_view rest) {
    std::string message = rapidjson::GetParseError_En(code);
    message = lower_ascii(message.substr(0, 1)) + message.substr(1, message.size() - 2);
    std::string remedy;
    if (rest.empty() && code != rapidjson::kParseErrorDocumentEmpty) {
        remedy = "the text ends here; is a closing bracket or quote missing?";
    } else if (rest.starts_with('\'') || rest.starts_with("“") || rest.starts_with("”")) {
        remedy = "use straight double quotes: \"like this\"";
    } else if (code == rapidjson::kParseErrorStringEscapeInvalid && rest.starts_with('\\')) {
        remedy = R"(in a path, write / or \\ for a backslash)";
    } else if (code == rapidjson::kParseErrorDocumentEmpty) {
        remedy = "the least that it may hold is {}";
    } else if (code == rapidjson::kParseErrorValueInvalid) {
        remedy = "a value is \"text\", a number such as 0.5, true, false, null, [...] or {...}";
    } else if (code == rapidjson::kParseErrorObjectMissName) {
        remedy = "a key goes in double quotes";
    } else if (code == rapidjson::kParseErrorObjectMissCommaOrCurlyBracket ||
               code == rapidjson::kParseErrorArrayMissCommaOrSquareBracket) {
        remedy = "is a comma missing before this?";
    }
    return error("badJson", "{}", message).with_remedy(remedy);
}

}  // namespace

Result<Json> parse_json(std::string_view text, const JsonOptions& options) {
    if (text.size() >= 2 * gib) return error("tooLarge", "this JSON is {}; the limit is 2 GiB", size_text(text.size()));
    constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseCommentsFlag |
                               rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNumbersAsStringsFlag |
                               rapidjson::kParseValidateEncodingFlag;
    rapidjson::MemoryStream stream(text.data(), text.size());
    Builder builder(text, stream, options);
    rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
    // The parser takes a zero byte for the end.
    if (!result.IsError() && stream.Tell() < text.size()) {
        result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
    }
    if (!result.IsError()) return builder.take();

    const auto offset = static_cast<std::uint32_t>(std::min(result.Offset(), text.size()));
    Diagnostic problem =
        builder.refusal.value_or(syntax_error(result.Code(), text.substr(offset)).at({options.document, offset}));
    locate(problem, text);
    return problem;
}

Result<std::string> decode_json_text(ByteView bytes) {
    if (bytes.size() < 4) return std::string(text_of(bytes));
    rapidjson::MemoryStream source(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(source);
    rapidjson::StringBuffer output;
    bool valid = true;
    while (valid && input.Peek() != 0) {
        valid = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output);
    }
    std::string text(output.GetString(), output.GetSize());
    // The parser ends a comment only at a line feed.
    if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
    if (valid && source.Tell() == bytes.size()) return text;

    Diagnostic problem = error("badEncoding", "{}", valid ? "there is a zero byte here" : "this is not Unicode text");
    problem.origin.offset = static_cast<std::uint32_t>(text.size());
    locate(problem, text);
    return std::move(problem).with_remedy("save the file as UTF-8");
}

void locate(Diagnostic& diagnostic, std::string_view text) {
    constexpr std::size_t longest_excerpt = 4 * kib;
    const std::string_view before = text.substr(0, diagnostic.origin.offset);
    const std::size_t line_start = before.rfind('\n') + 1;
    const std::size_t line_end = std::min(text.find_first_of("\r\n", before.size()), text.size());
    diagnostic.line = static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1);
    diagnostic.column = static_cast<std::uint32_t>(count_characters(before.substr(line_start)) + 1);
    if (before.size() - line_start < longest_excerpt) {
        diagnostic.excerpt = text.substr(line_start, std::min(line_end - line_start, longest_excerpt));
    }
}

}  // namespace dh
