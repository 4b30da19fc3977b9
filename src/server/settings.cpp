#include "server/settings.h"

#include "asset/cost.h"
#include "game/appearance.h"

namespace dh::server {

Settings::Settings(Preferences& owner)
    : preferences(owner),
      max_players(owner.add_integer("server.maxPlayers", 1024, 1, 4000, "How many players may be here at once")),
      password(
          owner.add_text("server.password", "", game::check_password, "What players must give to join, if anything")),
      custom_avatars(owner.add_flag("server.customAvatars", true, "Whether players may upload avatars")),
      upload_max_bytes(owner.add_integer("server.avatarUploadMaxBytes", asset::default_upload_limit, 0, 1024 * gib,
                                         "The most that the pallets of one uploaded avatar may take")),
      max_decoded_bytes(owner.add_integer("server.avatarMaxDecodedBytes", 2 * gib, 0, 1024 * gib,
                                          "The most that the pallets of one avatar may unpack to")),
      max_triangles(owner.add_integer("server.avatarMaxTriangles", 5'000'000, 0, 1'000'000'000,
                                      "The most triangles that one avatar may have")),
      bulk(owner.add_flag("server.net.bulk", true,
                          "Whether content moves over TCP, and not as chunks on the game link; read at launch")),
      stall_timeout(owner.add_number("server.net.stallTimeout", 10, 0.1, 3600,
                                     "Seconds without progress after which an uploader loses its turn")),
      writer_poll(owner.add_number("server.net.blobWriterPoll", 0.05, 0.001, 1,
                                   "Seconds between looks at a pallet that another upload is writing")) {}

}  // namespace dh::server
