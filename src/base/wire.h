#pragma once

// A message describes its fields once, to a `Wire` that either writes or reads them. The description states each
// field's limit, so what is read is in bounds, finite and printable, whoever wrote it.

#include <optional>

#include "base/hash.h"
#include "base/result.h"

namespace dh {

class Wire {
public:
    /// Writes.
    Wire() = default;
    explicit Wire(ByteView bytes) : reader_(bytes) {}

    template <std::integral T>
    void fixed(T& value) {
        raw(std::as_writable_bytes(std::span(&value, 1)));
    }
    /// Seven bits a byte, so a small number is short.
    template <std::unsigned_integral T>
    void number(T& value, std::uint64_t max = std::numeric_limits<T>::max()) {
        assign(value, static_cast<T>(varint(value, max)));
    }
    template <class Enum>
    void choice(Enum& value, Enum last) {
        assign(value, static_cast<Enum>(varint(std::to_underlying(value), std::to_underlying(last))));
    }
    void flag(bool& value) { assign(value, varint(value ? 1 : 0, 1) != 0); }
    void real(float& value, float min, float max);
    /// The nearest whole multiple of `limit / steps`, from `-limit` to `limit`.
    void quantized(float& value, float limit, std::uint16_t steps);
    void hash(Hash& value) { raw(value.bytes); }
    void text(std::string& value, std::size_t max_size);
    void bytes(Bytes& value, std::size_t max_size);

    template <class T, class Describe>
    void list(std::vector<T>& items, std::size_t max_count, Describe describe_item) {
        const std::uint64_t count = varint(items.size(), max_count);
        if (reading()) items.resize(count);
        for (T& item : items) describe_item(item);
    }
    template <class T>
    void list(std::vector<T>& items, std::size_t max_count) {
        list(items, max_count, [this](T& item) { item.describe(*this); });
    }

    [[nodiscard]] bool reading() const { return reader_.has_value(); }
    /// Fails the read unless `condition` holds.
    void require(bool condition) { valid_ = valid_ && condition; }
    /// Every field was there and in bounds, and nothing is left over.
    [[nodiscard]] bool read_fully() const { return valid_ && reader_->ok() && reader_->remaining() == 0; }
    [[nodiscard]] Bytes take() { return writer_.take(); }

private:
    template <class T>
    void assign(T& field, T value) const {
        if (reading()) field = value;
    }
    void raw(std::span<std::byte> field);
    /// Writes `value`, or reads one; a read past `max` fails and gives 0.
    [[nodiscard]] std::uint64_t varint(std::uint64_t value, std::uint64_t max);

    std::optional<ByteReader> reader_;
    ByteWriter writer_;
    bool valid_ = true;
};

/// A message's first byte, which is its `kind`; 0 if it has none.
[[nodiscard]] inline std::uint8_t kind_of(ByteView bytes) {
    return bytes.empty() ? 0 : std::to_integer<std::uint8_t>(bytes.front());
}

template <class Message>
[[nodiscard]] Bytes encode(const Message& message) {
    Wire wire;
    std::uint8_t kind = Message::kind;
    wire.fixed(kind);
    // A wire that writes changes no field.
    const_cast<Message&>(message).describe(wire);
    return wire.take();
}

[[nodiscard]] Diagnostic bad_message(ByteView bytes);

template <class Message>
[[nodiscard]] Result<Message> decode(ByteView bytes) {
    if (kind_of(bytes) != Message::kind) return bad_message(bytes);
    Wire wire(bytes.subspan(1));
    Message message;
    message.describe(wire);
    if (!wire.read_fully()) return bad_message(bytes);
    return message;
}

/// Decodes whichever of the messages `bytes` holds, and gives it to `handle`, which returns a `Result<>`.
template <class First, class... Others, class Handle>
[[nodiscard]] Result<> dispatch(ByteView bytes, const Handle& handle) {
    if constexpr (sizeof...(Others) > 0) {
        if (kind_of(bytes) != First::kind) return dispatch<Others...>(bytes, handle);
    }
    return handle(DH_TRY(decode<First>(bytes)));
}

}  // namespace dh
