#include "apps/dh/inspect_text.h"

#include <cmath>

#include "asset/bones.h"
#include "base/log.h"
#include "base/text.h"

namespace dh::apps {
namespace {

constexpr std::size_t list_width = 84;

void print_row(std::string_view label, std::string_view text) {
    print_line(fmt::format("  {:<18}{}", label, text));
}

void print_heading(std::string_view text) {
    print_line("");
    print_line(text);
}

/// "veryPoor" as "very poor".
std::string as_words(std::string_view camel_case) {
    std::string words;
    for (const char letter : camel_case) {
        if (letter >= 'A' && letter <= 'Z') words += ' ';
        words += letter;
    }
    return lower_ascii(words);
}

std::string amount_text(std::string_view measure, double amount) {
    if (measure.ends_with("Bytes")) return size_text(std::uint64_t(amount));
    if (measure == "height" || measure == "width") return fmt::format("{:.2f} m", amount);
    std::string digits = fmt::format("{:.0f}", amount);
    for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
    return digits;
}

void print_names(std::string_view label, const Json& names, bool everything) {
    const std::span<const Json> items = names.items();
    std::string heading = fmt::format("{} ({})", label, items.size());
    for (std::size_t next = 0; next < items.size();) {
        std::string line(items[next++].text());
        while (next < items.size() && line.size() + items[next].text().size() < list_width) {
            line += fmt::format(", {}", items[next++].text());
        }
        if (next < items.size()) line += everything ? "," : ", ...";
        print_row(std::exchange(heading, ""), line);
        if (!everything) return;
    }
}

void print_pretty(std::string_view heading, const Json& value) {
    print_heading(heading);
    const std::string text = value.pretty();
    for (const std::string_view line : split(trimmed(text), '\n')) print_line(fmt::format("  {}", line));
}

void print_summary(const Json& report, bool everything) {
    const Json& license = report["license"];
    if (report["eyeHeight"].number() > 0) print_row("eye height", amount_text("height", report["eyeHeight"].number()));
    if (const std::size_t mapped = report["humanoid"].members().size(); mapped > 0) {
        print_row("humanoid", fmt::format("{} of {} standard bones", mapped, asset::bone_count));
    }
    print_row("license", fmt::format("{}; {} may wear it; it may {}be passed on",
                                     license["name"].text().empty() ? "not named" : license["name"].text(),
                                     license["wear"].text() == "author" ? "only its author" : "anyone",
                                     license["redistribute"].boolean() ? "" : "not "));
    print_row("size",
              fmt::format("{} stored, {} for a viewer to download", size_text(report["cost"]["storedBytes"].integer()),
                          size_text(report["cost"]["downloadBytes"].integer())));
    print_row("load time", fmt::format("{:.1f} ms", report["loadMs"].number()));
    for (const char* list : {"nodes", "slots", "shapes", "expressions", "toggles"})
        print_names(list, report[list], everything);
}

void print_rank(const Json& report) {
    print_heading(fmt::format("Rank: {} (on VRChat's thresholds for PC)", as_words(report["rank"].text())));
    for (const Json& rating : report["ratings"].items()) {
        const std::string_view measure = rating["measure"].text();
        std::string verdict = as_words(rating["rank"].text());
        // The nearest limit that it is over is the one to aim for.
        double passed = -1;
        for (const Json& limit : rating["limits"].items()) {
            if (rating["value"].number() > limit.number()) passed = limit.number();
        }
        if (passed >= 0) verdict = fmt::format("{:<11}over {}", verdict, amount_text(measure, passed));
        print_row(as_words(measure),
                  fmt::format("{:>10}  {}", amount_text(measure, rating["value"].number()), verdict));
    }
}

void print_contributors(const Json& contributors) {
    if (!contributors["triangles"].items().empty()) print_heading("Largest");
    for (const JsonMember& list : contributors.members()) {
        std::string label = as_words(list.key);
        for (const Json& item : list.value.items()) {
            print_row(std::exchange(label, ""),
                      fmt::format("{:>10}  {}", amount_text(list.key, item["amount"].number()), item["name"].text()));
        }
    }
}

void print_findings(const Json& findings) {
    print_heading(findings.items().empty() ? "No findings" : "Findings");
    for (const Json& finding : findings.items()) {
        print_line(
            fmt::format("  {}[{}] {}", finding["severity"].text(), finding["code"].text(), finding["message"].text()));
        print_line(fmt::format("      {}", finding["remedy"].text()));
    }
}

}  // namespace

void print_inspection(const Json& report, bool everything) {
    const bool is_object = report["cost"].is_object();
    print_line(is_object ? fmt::format("{} ({})", report["name"].text(), report["barcode"].text())
                         : std::string(report["barcode"].text()));
    std::string_view label = "pallets";
    for (const Json& member : report["closure"].items()) {
        print_row(std::exchange(label, ""), fmt::format("{} {} ({:.12})", member["id"].text(), member["version"].text(),
                                                        member["fingerprint"].text()));
    }
    if (is_object) {
        print_summary(report, everything);
        print_rank(report);
        print_contributors(report["contributors"]);
        print_findings(report["findings"]);
    }
    if (everything && !report["humanoid"].members().empty()) print_pretty("Humanoid", report["humanoid"]);
    if (everything || !is_object) print_pretty("Definition", report["definition"]);
    if (report["look"].is_object()) print_pretty("Look", report["look"]);
}

}  // namespace dh::apps
