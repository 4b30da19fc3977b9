#include "base/bytes.h"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <tuple>

namespace dh {

Bytes::~Bytes() {
    std::free(data_);
}

bool Bytes::operator==(const Bytes& other) const {
    return text_of(*this) == text_of(other);
}

void Bytes::reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    void* grown = std::realloc(data_, capacity);
    if (grown == nullptr) throw std::bad_alloc();
    data_ = static_cast<std::byte*>(grown);
    capacity_ = capacity;
}

void Bytes::resize(std::size_t size) {
    if (size > capacity_) reserve(std::max(size, 2 * capacity_));
    size_ = size;
}

void Bytes::append(ByteView bytes) {
    if (bytes.empty()) return;
    const std::size_t old_size = size_;
    resize(old_size + bytes.size());
    std::memcpy(data_ + old_size, bytes.data(), bytes.size());
}

void Bytes::swap(Bytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
}

void ByteWriter::put_text(std::string_view text) {
    put(static_cast<std::uint32_t>(text.size()));
    put_bytes(bytes_of(text));
}

void ByteWriter::align(std::size_t alignment, std::byte fill) {
    while (size() % alignment != 0) put(fill);
}

ByteView ByteReader::get_bytes(std::uint64_t size) {
    if (size > remaining()) ok_ = false;
    if (!ok_) return {};
    position_ += size;
    return bytes_.subspan(position_ - size, size);
}

std::string_view ByteReader::get_text() {
    return text_of(get_bytes(get<std::uint32_t>()));
}

void ByteReader::align(std::size_t alignment) {
    std::ignore = get_bytes((alignment - position_ % alignment) % alignment);
}

}  // namespace dh
