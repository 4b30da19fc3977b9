#pragma once

// An FBX file's tree of records, binary or ASCII, with no meaning given to it. Everything here views the file's bytes.

#include <span>

#include "base/bytes.h"
#include "base/result.h"

namespace dh::compiler::fbx {

struct Value {
    enum class Kind : std::uint8_t { number, text, array };

    Kind kind = Kind::number;
    /// Of an array: 'd', 'f', 'i', 'l' or 'b', or 0 for ASCII text.
    char element = 0;
    bool deflated = false;
    std::uint32_t count = 0;
    std::int64_t integer = 0;
    double number = 0;
    /// The text, or the array as it is stored.
    std::string_view bytes;
};

/// What is absent reads as an empty record, or as zero.
struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    [[nodiscard]] const Record& operator[](std::string_view child) const;
    [[nodiscard]] const Value& value(std::size_t index) const;
    [[nodiscard]] std::string_view text(std::size_t index = 0) const;
    /// The record's array. Every number is finite.
    [[nodiscard]] Result<std::vector<double>> numbers() const;
    /// The entry of that name in the record's property table, whose own values start at index 4.
    [[nodiscard]] const Record& property(std::string_view key) const;
};

/// The error for a file that breaks the format.
[[nodiscard]] Diagnostic damaged(std::string_view what);

[[nodiscard]] bool is_binary_fbx(ByteView bytes);

/// Safe on any bytes. Refuses versions before 7000 by name.
[[nodiscard]] Result<Record> read_records(ByteView bytes);

}  // namespace dh::compiler::fbx
