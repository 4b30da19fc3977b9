#include "asset/thumbnail.h"

namespace dh::asset {
namespace {

constexpr std::string_view magic = "DHMTHUMB";
constexpr std::uint32_t format_version = 1;

}  // namespace

Result<Thumbnail> read_thumbnail(ByteView bytes) {
    ByteReader reader(bytes);
    const bool known =
        text_of(reader.get_bytes(magic.size())) == magic && reader.get<std::uint32_t>() == format_version;
    Thumbnail thumbnail{reader.get<std::uint32_t>(), reader.get<std::uint32_t>(), reader.get<Hash>(),
                        Bytes(bytes_of(reader.get_text()))};
    const auto fits = [](std::uint32_t side) { return side > 0 && side <= max_thumbnail_side; };
    if (!known || !reader.ok() || reader.remaining() > 0 || !fits(thumbnail.width) || !fits(thumbnail.height)) {
        return error("badThumbnail", "this thumbnail is damaged or of another version");
    }
    return thumbnail;
}

Bytes write_thumbnail(const Thumbnail& thumbnail) {
    ByteWriter writer;
    writer.put_bytes(bytes_of(magic));
    writer.put(format_version);
    writer.put(thumbnail.width);
    writer.put(thumbnail.height);
    writer.put(thumbnail.source);
    writer.put_text(text_of(thumbnail.png));
    return writer.take();
}

}  // namespace dh::asset
