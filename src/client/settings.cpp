#include "client/settings.h"

#include "game/appearance.h"

namespace dh::client {
namespace {

Result<> check_color(std::string_view text) {
    if (text.empty() || game::parse_color(text)) return {};
    return error("badValue", "takes a color as #rrggbb, not \"{}\"", text);
}

}  // namespace

Settings::Settings(Preferences& owner)
    : preferences(owner),
      name(owner.add_text("client.name", "Player", game::check_name, "What others call you, from your next join")),
      color(
          owner.add_text("client.color", "", check_color, "Your color as #rrggbb; if empty, one that suits your key")),
      avatar(owner.add_text("client.avatar", "", game::check_avatar, "The barcode that you wear; empty for none")),
      max_download_bytes(owner.add_integer("client.avatar.maxBytes", gib, 0, 1024 * gib,
                                           "An avatar whose pallets take more than this is drawn as a box")),
      max_decoded_bytes(owner.add_integer("client.avatar.maxDecodedBytes", 2 * gib, 0, 1024 * gib,
                                          "An avatar that unpacks to more than this is drawn as its stand-in")),
      max_triangles(owner.add_integer("client.avatar.maxTriangles", 5'000'000, 0, 1'000'000'000,
                                      "An avatar with more triangles than this is drawn as its stand-in")),
      bulk(owner.add_flag("client.net.bulk", true, "Whether content may move over TCP, from your next join")),
      connect_timeout(
          owner.add_number("client.net.connectTimeout", 5, 0.1, 3600, "Seconds to wait for a server to answer")),
      stall_timeout(owner.add_number("client.net.stallTimeout", 10, 0.1, 3600,
                                     "Seconds without progress after which a download makes way, to resume later")) {}

}  // namespace dh::client
