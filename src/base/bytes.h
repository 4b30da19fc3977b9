#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace dh {

static_assert(std::endian::native == std::endian::little, "every format is little endian and is read in place");

inline constexpr std::uint64_t kib = 1024;
inline constexpr std::uint64_t mib = 1024 * kib;
inline constexpr std::uint64_t gib = 1024 * mib;

using ByteView = std::span<const std::byte>;

/// An owned buffer, aligned to 16. Unlike a vector it does not zero what it gains, since that is about to be filled.
class Bytes {
public:
    Bytes() = default;
    explicit Bytes(std::size_t size) { resize(size); }
    explicit Bytes(ByteView bytes) { append(bytes); }
    Bytes(const Bytes& other) : Bytes(ByteView(other)) {}
    Bytes(Bytes&& other) noexcept { swap(other); }
    Bytes& operator=(Bytes other) noexcept {
        swap(other);
        return *this;
    }
    ~Bytes();

    [[nodiscard]] std::byte* data() { return data_; }
    [[nodiscard]] const std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::byte* begin() { return data_; }
    [[nodiscard]] std::byte* end() { return data_ + size_; }
    [[nodiscard]] const std::byte* begin() const { return data_; }
    [[nodiscard]] const std::byte* end() const { return data_ + size_; }
    std::byte& operator[](std::size_t index) { return data_[index]; }
    const std::byte& operator[](std::size_t index) const { return data_[index]; }
    bool operator==(const Bytes& other) const;

    void reserve(std::size_t capacity);
    /// New bytes hold anything.
    void resize(std::size_t size);
    /// `bytes` must not be part of this buffer.
    void append(ByteView bytes);
    void clear() { size_ = 0; }

private:
    void swap(Bytes& other) noexcept;

    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

[[nodiscard]] inline ByteView bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

[[nodiscard]] inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

/// Appends values as they lie in memory. A struct must have no padding, or its bytes would vary between runs.
class ByteWriter {
public:
    template <Plain T>
    void put(const T& value) {
        bytes_.append(std::as_bytes(std::span(&value, 1)));
    }
    void put_bytes(ByteView bytes) { bytes_.append(bytes); }
    /// A 32-bit length, then the text.
    void put_text(std::string_view text);
    /// Pads to a multiple of `alignment`.
    void align(std::size_t alignment, std::byte fill = {});

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    [[nodiscard]] Bytes take() { return std::move(bytes_); }

private:
    Bytes bytes_;
};

/// Reads what `ByteWriter` wrote, from bytes that anyone may have written. Reading past the end gives zeros or empty
/// views from then on, so a parser checks `ok()` once after a run of reads.
class ByteReader {
public:
    explicit ByteReader(ByteView bytes) : bytes_(bytes) {}

    template <Plain T>
    [[nodiscard]] T get() {
        T value{};
        const ByteView bytes = get_bytes(sizeof(T));
        if (!bytes.empty()) std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof(T));
        return value;
    }
    [[nodiscard]] ByteView get_bytes(std::uint64_t size);
    [[nodiscard]] std::string_view get_text();
    void align(std::size_t alignment);

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] std::size_t remaining() const { return bytes_.size() - position_; }

private:
    ByteView bytes_;
    std::size_t position_ = 0;
    bool ok_ = true;
};

}  // namespace dh
