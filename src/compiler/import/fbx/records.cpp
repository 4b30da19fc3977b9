#include "compiler/import/fbx/records.h"

#include <libdeflate.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace dh::compiler::fbx {
namespace {

constexpr std::string_view binary_magic = "Kaydara FBX Binary";
constexpr std::size_t binary_version_offset = 23;
constexpr std::int64_t oldest_version = 7000;
constexpr std::uint32_t first_wide_version = 7500;
constexpr int max_depth = 32;
constexpr std::uint64_t max_deflate_ratio = 1032;
constexpr std::uint64_t max_array_size = 1 * gib;

Result<> check_version(std::int64_t version) {
    if (version >= oldest_version) return {};
    if (version <= 0) return error("notFbx", "this is not an FBX file: it states no FBX version");
    return error("oldFbx", "this is FBX {}, and only FBX {} (2010) and later can be read", version, oldest_version)
        .with_remedy("open it in a modeling program or Autodesk's FBX Converter, and save it as a newer FBX or a GLB");
}

std::uint64_t element_size(char element) {
    return element == 'd' || element == 'l' ? 8 : element == 'f' || element == 'i' ? 4 : 1;
}

Value integer_value(std::int64_t integer) {
    return {.integer = integer, .number = static_cast<double>(integer)};
}

class BinaryParser {
public:
    explicit BinaryParser(ByteView bytes) : reader_(bytes), size_(bytes.size()) {}

    Result<Record> parse() {
        (void)reader_.get_bytes(binary_version_offset);
        const auto version = reader_.get<std::uint32_t>();
        if (!reader_.ok()) return damaged("it ends inside its header");
        DH_TRY(check_version(version));
        wide_ = version >= first_wide_version;
        Record root;
        DH_TRY(read_list(root, size_, 0));
        return root;
    }

private:
    std::uint64_t get_size() { return wide_ ? reader_.get<std::uint64_t>() : reader_.get<std::uint32_t>(); }
    Diagnostic broken() const {
        return damaged(fmt::format("it is cut short or garbled near byte {}", reader_.position()));
    }

    /// Reads records up to the empty one that ends the list.
    Result<> read_list(Record& parent, std::uint64_t limit, int depth) {
        while (true) {
            const std::uint64_t end = get_size();
            const std::uint64_t count = get_size();
            const std::uint64_t values_size = get_size();
            Record record{.name = text_of(reader_.get_bytes(reader_.get<std::uint8_t>()))};
            if (!reader_.ok() || end > limit || count > values_size || depth > max_depth) return broken();
            if (end == 0) return {};
            const std::uint64_t start = reader_.position();
            for (std::uint64_t index = 0; index < count; ++index) record.values.push_back(DH_TRY(read_value()));
            if (reader_.position() - start != values_size) return broken();
            if (reader_.position() < end) DH_TRY(read_list(record, end, depth + 1));
            if (reader_.position() != end) return broken();
            parent.children.push_back(std::move(record));
        }
    }

    Result<Value> read_value() {
        Value value;
        switch (const char type = reader_.get<char>()) {
        case 'C':
            value = integer_value(reader_.get<std::uint8_t>());
            break;
        case 'Y':
            value = integer_value(reader_.get<std::int16_t>());
            break;
        case 'I':
            value = integer_value(reader_.get<std::int32_t>());
            break;
        case 'L':
            value = integer_value(reader_.get<std::int64_t>());
            break;
        case 'F':
            value.number = reader_.get<float>();
            break;
        case 'D':
            value.number = reader_.get<double>();
            break;
        case 'S':
        case 'R':
            value = {.kind = Value::Kind::text, .bytes = reader_.get_text()};
            break;
        default:
            if (!std::string_view("dfilbc").contains(type)) return broken();
            value = {.kind = Value::Kind::array, .element = type, .count = reader_.get<std::uint32_t>()};
            const auto encoding = reader_.get<std::uint32_t>();
            value.deflated = encoding == 1;
            value.bytes = reader_.get_text();
            const std::uint64_t size = value.count * element_size(type);
            const bool fits = value.deflated ? size <= std::min(value.bytes.size() * max_deflate_ratio, max_array_size)
                                             : encoding == 0 && size == value.bytes.size();
            if (!fits) return broken();
        }
        if (!reader_.ok()) return broken();
        return value;
    }

    ByteReader reader_;
    std::uint64_t size_;
    bool wide_ = false;
};

class AsciiParser {
public:
    explicit AsciiParser(std::string_view text) : text_(text) {}

    Result<Record> parse() {
        Record root;
        Result<> parsed = read_list(root, 0);
        // An old file's version says more than whatever tripped the parser.
        DH_TRY(check_version(root["FBXHeaderExtension"]["FBXVersion"].value(0).integer));
        DH_TRY(std::move(parsed));
        return root;
    }

private:
    Diagnostic broken() const {
        const auto line = 1 + std::ranges::count(text_.substr(0, at_), '\n');
        return damaged(fmt::format("it is cut short or garbled at line {}", line));
    }

    /// The next character that is no space, comma or comment; 0 at the end.
    char peek() {
        while (true) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n,", at_), text_.size());
            if (at_ == text_.size()) return 0;
            if (text_[at_] != ';') return text_[at_];
            at_ = text_.find('\n', at_);
        }
    }

    /// Up to the next delimiter.
    std::string_view word() const { return text_.substr(at_, text_.find_first_of(" \t\r\n,:;{}\"", at_) - at_); }
    bool at_name() const { return text_.substr(at_ + word().size()).starts_with(':'); }

    Result<> read_list(Record& parent, int depth) {
        while (peek() != (depth == 0 ? 0 : '}')) {
            if (!at_name() || word().empty() || depth > max_depth) return broken();
            Record& record = parent.children.emplace_back(Record{.name = word()});
            at_ += record.name.size() + 1;
            while (peek() != 0 && peek() != '{' && peek() != '}' && !at_name()) {
                record.values.push_back(DH_TRY(read_value()));
            }
            if (peek() != '{') continue;
            ++at_;
            DH_TRY(read_list(record, depth + 1));
            ++at_;
        }
        if (depth == 0 && at_ < text_.size()) return broken();
        return {};
    }

    Result<Value> read_value() {
        const char first = peek();
        if (first == '"' || first == '*') {
            // An array is written `*3 { a: 1,2,3 }`.
            const std::size_t open = first == '"' ? at_ : text_.find(':', at_);
            const std::size_t close =
                open == std::string_view::npos ? open : text_.find(first == '"' ? '"' : '}', open + 1);
            if (close == std::string_view::npos) return broken();
            Value value{.kind = first == '"' ? Value::Kind::text : Value::Kind::array,
                        .bytes = text_.substr(open + 1, close - open - 1)};
            if (first == '*') std::from_chars(&text_[at_ + 1], &text_[open], value.count);
            if (value.count > value.bytes.size()) return broken();
            at_ = close + 1;
            return value;
        }
        const std::string_view digits = word();
        at_ += digits.size();
        Value value;
        std::from_chars(digits.begin(), digits.end(), value.integer);
        std::from_chars(digits.begin(), digits.end(), value.number);
        return value;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
    std::vector<double> numbers;
    for (const char* at = text.begin(); at != text.end();) {
        if (*at == ',' || static_cast<unsigned char>(*at) <= ' ') {
            ++at;
            continue;
        }
        const auto [next, failure] = std::from_chars(at, text.end(), numbers.emplace_back());
        if (failure == std::errc::invalid_argument) return {};
        at = next;
    }
    return numbers;
}

template <class Element>
std::vector<double> widened(const Bytes& bytes) {
    const std::span elements(reinterpret_cast<const Element*>(bytes.data()), bytes.size() / sizeof(Element));
    return {elements.begin(), elements.end()};
}

std::optional<std::vector<double>> unpack_numbers(const Value& array) {
    Bytes bytes = array.deflated ? Bytes(array.count * element_size(array.element)) : Bytes(bytes_of(array.bytes));
    if (array.deflated && array.count > 0) {
        const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
            libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        const libdeflate_result result = libdeflate_zlib_decompress(
            inflater.get(), array.bytes.data(), array.bytes.size(), bytes.data(), bytes.size(), nullptr);
        if (result != LIBDEFLATE_SUCCESS) return {};
    }
    if (array.element == 'd') return widened<double>(bytes);
    if (array.element == 'f') return widened<float>(bytes);
    if (array.element == 'i') return widened<std::int32_t>(bytes);
    return array.element == 'l' ? widened<std::int64_t>(bytes) : widened<std::uint8_t>(bytes);
}

const Record no_record;

}  // namespace

const Record& Record::operator[](std::string_view child) const {
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? no_record : *found;
}

const Value& Record::value(std::size_t index) const {
    static constexpr Value zero;
    return index < values.size() ? values[index] : zero;
}

std::string_view Record::text(std::size_t index) const {
    return value(index).kind == Value::Kind::text ? value(index).bytes : std::string_view();
}

Result<std::vector<double>> Record::numbers() const {
    if (name.empty()) return {};
    const Value& array = value(0);
    std::optional<std::vector<double>> numbers;
    if (array.kind == Value::Kind::array)
        numbers = array.element == 0 ? parse_numbers(array.bytes) : unpack_numbers(array);
    if (!numbers || numbers->size() != array.count)
        return damaged(fmt::format(R"(an array of "{}" cannot be read)", name));
    // Exporters do write NaN, for the normal of a flattened face.
    std::ranges::replace_if(*numbers, [](double number) { return !std::isfinite(static_cast<float>(number)); }, 0);
    return *std::move(numbers);
}

const Record& Record::property(std::string_view key) const {
    const std::vector<Record>& table = (*this)["Properties70"].children;
    const auto found = std::ranges::find_if(table, [&](const Record& entry) { return entry.text() == key; });
    return found == table.end() ? no_record : *found;
}

Diagnostic damaged(std::string_view what) {
    return error("damagedFbx", "the FBX is damaged: {}", what).with_remedy("download or export it again");
}

bool is_binary_fbx(ByteView bytes) {
    return text_of(bytes).starts_with(binary_magic);
}

Result<Record> read_records(ByteView bytes) {
    return is_binary_fbx(bytes) ? BinaryParser(bytes).parse() : AsciiParser(text_of(bytes)).parse();
}

}  // namespace dh::compiler::fbx
