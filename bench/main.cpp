#include <algorithm>
#include <map>

#include "base/log.h"
#include "base/system.h"
#include "bench.h"

namespace dh::bench {
namespace {

std::map<std::string, void (*)()>& registry() {
    static std::map<std::string, void (*)()> benchmarks;
    return benchmarks;
}

int misses = 0;

void judge(std::string_view what, std::string_view figures, double value, std::string_view bound, double target,
           bool met) {
    report(what,
           fmt::format("{}  => {:.3g} (target {} {:.3g}) {}", figures, value, bound, target, met ? "ok" : "MISSED"));
    if (!met) ++misses;
}

// The scripts need their npm packages beside them, and their own folder may be read-only.
fs::path install_peers() {
    const fs::path source = environment("DH_PEERS").value_or(test::source_root() / "../shared/peers");
    if (!path_exists(source / "package.json")) throw Skipped{"no peer scripts; set DH_PEERS"};
    if (test::run({"sh", "-c", "node -e 'process.exit(+(parseInt(process.versions.node) < 20))'"}).status != 0) {
        throw Skipped{"the peer scripts need Node 20.9 or later, with npm"};
    }
    fs::path folder = test::source_root() / "build/peers";
    for (const fs::path& file : list_folder(source)) {
        if (stamp_of(file)) test::put_file(folder / file.filename(), test::file_text(file));
    }
    if (!path_exists(folder / "node_modules/.package-lock.json")) {
        succeeded(test::run({"npm", "install", "--prefix", folder}));
    }
    return folder;
}

}  // namespace

Benchmark::Benchmark(const char* name, void (*run)()) {
    registry()[name] = run;
}

double seconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double median_of(int runs, const std::function<double()>& sample) {
    std::vector<double> values(static_cast<std::size_t>(runs));
    std::ranges::generate(values, sample);
    return median(std::move(values));
}

test::Outcome succeeded(test::Outcome outcome) {
    if (outcome.status == 0) return outcome;
    throw std::runtime_error(fmt::format("status {}: {} {}", outcome.status, outcome.out, outcome.err));
}

fs::path corpus() {
    if (const auto folder = test::corpus()) return *folder;
    throw Skipped{"no corpus; set DH_CORPUS"};
}

test::Outcome run_peer(std::string_view script, const std::vector<std::string>& arguments) {
    static const fs::path folder = install_peers();
    std::vector<std::string> command{"node", folder / script};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return test::run(command);
}

void report(std::string_view what, std::string_view figures) {
    print_line(fmt::format("  {:<36} {}", what, figures));
}

void expect_at_least(std::string_view what, std::string_view figures, double value, double target) {
    judge(what, figures, value, ">=", target, value >= target);
}

void expect_at_most(std::string_view what, std::string_view figures, double value, double target) {
    judge(what, figures, value, "<=", target, value <= target);
}

}  // namespace dh::bench

int main(int count, char** arguments) {
    using namespace dh;
    const std::vector<std::string> wanted(arguments + 1, arguments + count);
    for (const std::string& name : wanted) {
        if (bench::registry().contains(name)) continue;
        log("there is no benchmark \"{}\"; there are:", name);
        for (const auto& known : bench::registry()) log("  {}", known.first);
        return 2;
    }
    for (const auto& [name, run] : bench::registry()) {
        if (!wanted.empty() && std::ranges::find(wanted, name) == wanted.end()) continue;
        print_line(name);
        try {
            run();
        } catch (const bench::Skipped& skipped) {
            bench::report("skipped", skipped.reason);
        } catch (const std::exception& failure) {
            bench::report("FAILED", failure.what());
            ++bench::misses;
        }
    }
    print_line(fmt::format("{} missed or failed", bench::misses));
    return bench::misses == 0 ? 0 : 1;
}
