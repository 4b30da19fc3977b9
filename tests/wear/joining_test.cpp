#include <gmock/gmock.h>

#include "wear/machines.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

void expect_one_error(const Outcome& outcome, const std::string& text) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::StartsWith("error["));
    EXPECT_EQ(outcome.err.rfind("error["), 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(text));
}

struct Joining : testing::Test {
    Machine host;
    Machine player;
};

TEST_F(Joining, APortInUseIsOneError) {
    const RunningServer server(host);
    expect_one_error(run(player.command("dh-server", {"--bind", "127.0.0.1", "--port", server.port()})),
                     "already in use");
    expect_one_error(
        run(player.command("dh-client", {"--headless", "--host", "--bind", "127.0.0.1", "--port", server.port()})),
        "already in use");
}

TEST_F(Joining, AServerThatDoesNotAnswerIsOneError) {
    const RunningServer server(host);
    server.process.signal(SIGSTOP);
    expect_one_error(
        run(player.headless(server.address, {"--set", "client.net.connectTimeout=0.2", "--exec", "status"})),
        "cannot join " + server.address + ": no answer");
}

TEST_F(Joining, AChangedKeyIsExplainedAndAnInviteAcceptsIt) {
    std::optional<RunningServer> server(std::in_place, host);
    std::ignore = player.visit(server->address, "");
    const std::string port = server->port();
    const Machine newcomer;
    server.emplace(newcomer, Flags(), port);
    const Outcome refused = run(player.headless(server->address, {}));
    expect_one_error(refused, "its key has changed");

    const std::string invite =
        refused.err.substr(refused.err.rfind(server->address + '#'), server->address.size() + 65);
    EXPECT_EQ(player.visit(invite, "")["players"].items().size(), 1);
}

TEST_F(Joining, AHomeThatCannotKeepTheKeyStillJoinsAndSaysSo) {
    const RunningServer server(host);
    put_file(player.home() / "known-servers", "not a folder");
    EXPECT_THAT(player.visit(server.address, "")["notices"][0].text(), HasSubstr("will not be remembered"));
}

TEST_F(Joining, AWrongPasswordAndAFullServerSayWhy) {
    RunningServer server(host, {"--set", "server.password=open sesame", "--set", "server.maxPlayers=1"});
    const Flags with_password = player.headless(server.address, {"--password", "open sesame"});
    expect_one_error(run(player.headless(server.address, {"--password", "guess"})), "password is wrong");
    Running seated(with_password);
    EXPECT_EQ(seated.status()["players"].items().size(), 1);
    expect_one_error(run(with_password), "full");
}

TEST_F(Joining, AWaitThatTimesOutEndsTheScriptWithStatusOne) {
    const Outcome outcome = run(player.command("dh-client", {"--headless", "--exec", "wait players 2 0.05; status"}));
    expect_one_error(outcome, "timed out");
    EXPECT_EQ(outcome.out, "");
}

TEST_F(Joining, AScriptWhoseConnectFailsEndsWithStatusOne) {
    const RunningServer server(host, {"--set", "server.password=open sesame"});
    const auto connect = [&](const std::string& password) {
        return run(player.command("dh-client", {"--headless", "--exec", "connect " + server.address + password}))
            .status;
    };
    EXPECT_EQ(connect(" guess"), 1);
    EXPECT_EQ(connect(" open sesame"), 0);
}

TEST_F(Joining, ASignalStopsAServerCleanlyAndItsPlayersAreTold) {
    RunningServer server(host);
    Running client(player.headless(server.address, {"--name", "A\"; quit"}));
    const Json status = server.status("wait players 1 30; wait 0.1");
    EXPECT_EQ(status["players"][0]["name"].text(), "A\"; quit");
    EXPECT_GT(status["tick"]["p99Ms"].number(), 0);
    ASSERT_EQ(client.status()["players"].items().size(), 1);

    server.process.signal(SIGINT);
    EXPECT_EQ(server.process.finish().status, 0);
    EXPECT_THAT(client.status("wait notices 1 30")["notices"][0].text(), HasSubstr("the server closed"));
}

TEST_F(Joining, AClosedStandardInputNeverLeavesTheConsoleReadingTheNetwork) {
    Flags command = host.command("dh-server", {"--bind", "127.0.0.1", "--port", "0"});
    command.insert(command.begin(), {"bash", "-c", R"(echo $$; exec "$@" <&-)", "bash"});
    Running server(command);
    const fs::path process = fs::path("/proc") / server.process.wait_for_line("");
    std::ignore = server.listening();
    EXPECT_EQ(fs::read_symlink(process / "fd/0"), "/dev/null");
}

TEST_F(Joining, AClientInTheBackgroundOutlivesWhatIsTypedAtItsShell) {
    put_file(player.home() / "job.sh", R"(set -m
        read -r -n 1
        "$DH_CLIENT" --headless --home "$DH_HOME" --workspace "$DH_HOME" --exec status > "$DH_HOME/out" &
        until [[ -s $DH_HOME/out ]] || ! kill -0 $!; do sleep 0.05; done
        sleep 0.2
        kill $! && echo verdict: running || echo verdict: gone
        wait)");
    Process terminal({"script", "-qec", R"(bash "$DH_HOME/job.sh")", "/dev/null"},
                     {"DH_CLIENT=" + program("dh-client"), "DH_HOME=" + player.home().string(), "SHELL=/bin/sh"});
    terminal.send("a line for the shell\n");
    EXPECT_THAT(terminal.wait_for_line("verdict"), HasSubstr("running"));
    EXPECT_EQ(terminal.finish().status, 0);
}

TEST_F(Joining, TheServerLinksNoGraphicsModelOrImageLibrary) {
    const std::string libraries = run({"ldd", program("dh-server")}).out;
    EXPECT_THAT(libraries, HasSubstr("libenet"));
    EXPECT_THAT(libraries,
                Not(testing::ContainsRegex("lib(GL|EGL|epoxy|SDL|png|turbojpeg|webp|stb|assimp|draco|meshopt)")));
}

}  // namespace
}  // namespace dh::test
