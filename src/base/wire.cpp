#include "base/wire.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace dh {

void Wire::raw(std::span<std::byte> field) {
    if (reading()) {
        std::ranges::copy(reader_->get_bytes(field.size()), field.begin());
    } else {
        writer_.put_bytes(field);
    }
}

std::uint64_t Wire::varint(std::uint64_t value, std::uint64_t max) {
    constexpr std::uint8_t more = 0x80;
    if (!reading()) {
        std::uint64_t rest = value;
        for (; rest >= more; rest >>= 7) writer_.put(static_cast<std::uint8_t>(rest | more));
        writer_.put(static_cast<std::uint8_t>(rest));
        return value;
    }
    value = 0;
    std::uint8_t byte = more;
    for (int shift = 0; shift < 63 && byte >= more; shift += 7) {
        byte = reader_->get<std::uint8_t>();
        value |= static_cast<std::uint64_t>(byte % more) << shift;
    }
    require(byte < more && value <= max);
    return valid_ ? value : 0;
}

void Wire::real(float& value, float min, float max) {
    raw(std::as_writable_bytes(std::span(&value, 1)));
    require(value >= min && value <= max);
}

void Wire::quantized(float& value, float limit, std::uint16_t steps) {
    const float share = std::isnan(value) ? 0 : std::clamp(value / limit, -1.0F, 1.0F);
    // The sign goes in the lowest bit, so that values near zero are short.
    const auto size = static_cast<std::uint64_t>(std::lround(std::abs(share) * steps));
    const std::uint64_t code = varint(size * 2 + (share < 0 ? 1 : 0), steps * 2 + 1);
    const float magnitude = static_cast<float>(code >> 1) / steps * limit;
    assign(value, code % 2 == 0 ? magnitude : -magnitude);
}

void Wire::text(std::string& value, std::size_t max_size) {
    const std::uint64_t size = varint(value.size(), max_size);
    if (!reading()) return writer_.put_bytes(bytes_of(value));
    value = text_of(reader_->get_bytes(size));
    require(is_printable(value));
}

void Wire::bytes(Bytes& value, std::size_t max_size) {
    const std::uint64_t size = varint(value.size(), max_size);
    if (!reading()) return writer_.put_bytes(value);
    value = Bytes(reader_->get_bytes(size));
}

Diagnostic bad_message(ByteView bytes) {
    return error("badMessage", "a malformed or unexpected message arrived (kind {}, {} bytes)", kind_of(bytes),
                 bytes.size());
}

}  // namespace dh
