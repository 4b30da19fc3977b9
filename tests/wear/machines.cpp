#include "wear/machines.h"

#include "base/json_reader.h"

namespace dh::test {
namespace {

Json succeeded(const Outcome& outcome) {
    if (outcome.status != 0) throw std::runtime_error(outcome.out + outcome.err);
    return outcome.json();
}

Flags with(Flags flags, const Flags& more) {
    flags.insert(flags.end(), more.begin(), more.end());
    return flags;
}

}  // namespace

Flags Machine::command(std::string_view name, const Flags& flags) const {
    return with({program(name), "--home", home(), "--workspace", workspace()}, flags);
}

std::string Machine::import_avatar(ByteView vrm) const {
    put_file(folder_ / "nova.vrm", vrm);
    const Json report =
        succeeded(run(command("dh", {"import", folder_ / "nova.vrm", "--id", "dev.example.nova", "--json"})));
    return std::string(report["barcode"].text());
}

Json Machine::pallet_info() const {
    return succeeded(run(command("dh", {"info", "dev.example.nova", "--json"})));
}

Flags Machine::headless(const std::string& address, Flags flags) const {
    return command("dh-client", with(std::move(flags), {"--headless", "--connect", address}));
}

Json Machine::visit(const std::string& address, const std::string& script, Flags flags) const {
    return succeeded(run(headless(address, with(std::move(flags), {"--exec", script + "; status"}))));
}

Json Running::status(const std::string& after) {
    process.send(after + "\nstatus\n");
    return must(parse_json(process.wait_for_line("{\"players\"")));
}

std::string Running::listening() {
    const std::string line = process.wait_for_line("listening on ");
    return line.substr(line.rfind(' ') + 1);
}

RunningServer::RunningServer(const Machine& machine, Flags flags, const std::string& port)
    : Running(machine.command("dh-server", with(std::move(flags), {"--bind", "127.0.0.1", "--port", port}))),
      address(listening()) {}

Json player_named(const Json& status, std::string_view name) {
    for (const Json& player : status["players"].items()) {
        if (player["name"].text() == name) return player;
    }
    return {};
}

}  // namespace dh::test
