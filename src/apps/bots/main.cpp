#include <algorithm>
#include <cmath>

#include "apps/common/command_line.h"
#include "apps/common/core.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/system.h"
#include "client/bot.h"
#include "client/own_avatar.h"
#include "game/appearance.h"

namespace dh::apps {
namespace {

using client::Bot;

/// A few at a time, so that handshakes do not swamp either end.
constexpr std::size_t max_joining = 16;

struct Flags {
    std::string connect;
    std::string password;
    int count = 1;
    double seconds = 0;
    std::vector<std::string> avatars;
};

bool has_joined(const Bot& bot) {
    return bot.session().joined();
}

bool has_failed(const Bot& bot) {
    return bot.session().failure().has_value();
}

bool is_joining(const Bot& bot) {
    return !has_joined(bot) && !has_failed(bot);
}

Result<std::vector<client::Look>> find_looks(const Program& program, const std::vector<std::string>& avatars) {
    if (avatars.empty()) return std::vector<client::Look>(1);
    const pallet::Workspace workspace = DH_TRY(program.workspace());
    std::vector<client::Look> looks;
    for (const std::string& avatar : avatars) {
        const std::string barcode = avatar == "none" ? "" : avatar;
        DH_TRY(game::check_avatar(barcode));
        Diagnostics problems;
        looks.push_back({0, barcode, client::find_own_avatar(barcode, workspace, core_pallet(), problems)});
        for (const Diagnostic& problem : problems) log_diagnostic(problem);
    }
    return looks;
}

void update_all(std::vector<Bot>& bots) {
    const double start = steady_seconds();
    for (Bot& bot : bots) bot.update(steady_seconds());
    sleep_seconds(start + game::tick_seconds - steady_seconds());
}

std::uint64_t bytes_received(const std::vector<Bot>& bots) {
    std::uint64_t total = 0;
    for (const Bot& bot : bots) total += bot.session().bytes_received();
    return total;
}

Result<> run_bots(const Program& program, const Flags& flags) {
    catch_stop_signals();
    const net::Invite invite = DH_TRY(net::Invite::parse(flags.connect));
    const std::vector<client::Look> looks = DH_TRY(find_looks(program, flags.avatars));

    std::vector<Bot> bots;
    do {
        // If the first ones all fail, so would the rest.
        if (!bots.empty() && std::ranges::all_of(bots, has_failed)) break;
        for (std::size_t joining = std::ranges::count_if(bots, is_joining);
             joining < max_joining && std::ssize(bots) < flags.count; ++joining) {
            bots.push_back(
                DH_TRY(Bot::join(invite, flags.password, bots.size() + 1, looks[bots.size() % looks.size()])));
        }
        update_all(bots);
    } while (!stop_requested() && (std::ssize(bots) < flags.count || std::ranges::any_of(bots, is_joining)));

    const double start = steady_seconds();
    const std::uint64_t bytes_before = bytes_received(bots);
    while (!stop_requested() && !std::ranges::all_of(bots, has_failed) &&
           (flags.seconds == 0 || steady_seconds() - start < flags.seconds)) {
        update_all(bots);
    }

    const auto connected = std::ranges::count_if(bots, has_joined);
    const auto dropped = std::ranges::count_if(bots, [](const Bot& bot) { return has_joined(bot) && has_failed(bot); });
    const double kbit = static_cast<double>(bytes_received(bots) - bytes_before) * 8 / 1000;
    const double rate = connected == 0 ? 0 : kbit / (steady_seconds() - start) / static_cast<double>(connected);
    print_json(
        Json::object({{"connected", connected}, {"dropped", dropped}, {"kbitPerClient", std::round(rate * 10) / 10}}));

    const auto failed = std::ranges::find_if(bots, has_failed);
    if (failed == bots.end()) return {};
    Diagnostic why = *failed->session().failure();
    if (connected == 0) return std::unexpected(why);
    log_diagnostic(std::move(why).as(Severity::warning));
    return {};
}

int run(int count, const char* const* arguments) {
    Program program("dh-bots", "Fills a server with players who walk, jump and wear avatars");
    Flags flags;
    program.command()
        .option("--connect", flags.connect, "The server: HOST[:PORT][#KEY]")
        .required()
        .option("--password", flags.password, "The server's password")
        .option("--count", flags.count, 1, static_cast<int>(net::max_peers), "How many bots")
        .option("--seconds", flags.seconds, 0, 1e9, "How long to stay once all have joined; by default, until stopped")
        .option("--avatar", flags.avatars, "A barcode to wear; given several times, the bots take them in turn");
    if (const auto status = program.parse(count, arguments)) return *status;
    return exit_status(run_bots(program, flags));
}

}  // namespace
}  // namespace dh::apps

int main(int count, char** arguments) {
    return dh::apps::run(count, arguments);
}
