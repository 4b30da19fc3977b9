#pragma once

#include "support/process.h"

namespace dh::test {

using Flags = std::vector<std::string>;

/// One person's computer: a home and a workspace that nobody else sees.
class Machine {
public:
    [[nodiscard]] fs::path home() const { return folder_ / "home"; }
    [[nodiscard]] fs::path workspace() const { return folder_ / "workspace"; }
    [[nodiscard]] Flags command(std::string_view name, const Flags& flags) const;

    /// Imports a VRM as the pallet "dev.example.nova", and gives its barcode.
    std::string import_avatar(ByteView vrm) const;
    /// `dh info` of that pallet.
    [[nodiscard]] Json pallet_info() const;

    [[nodiscard]] Flags headless(const std::string& address, Flags flags) const;
    /// Runs a headless client until its script has ended, and gives its `status`. Throws unless it succeeds.
    [[nodiscard]] Json visit(const std::string& address, const std::string& script, Flags flags = {}) const;

private:
    TempFolder folder_;
};

/// A running program, and its console.
class Running {
public:
    explicit Running(const Flags& command) : process(command) {}

    /// Runs the console lines, then gives `status`.
    [[nodiscard]] Json status(const std::string& after = {});
    /// Waits until it listens, and gives the address.
    [[nodiscard]] std::string listening();

    Process process;
};

/// A `dh-server` on loopback.
struct RunningServer : Running {
    explicit RunningServer(const Machine& machine, Flags flags = {}, const std::string& port = "0");

    [[nodiscard]] std::string port() const { return address.substr(address.find(':') + 1); }

    std::string address;
};

/// The entry of a status's `players` that has that name; null if none does.
[[nodiscard]] Json player_named(const Json& status, std::string_view name);

}  // namespace dh::test
