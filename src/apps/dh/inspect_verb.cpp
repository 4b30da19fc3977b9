// `dh inspect` gathers one JSON report; the form for people is drawn from that, so the two cannot disagree.

#include <chrono>
#include <cmath>

#include "apps/dh/inspect_text.h"
#include "apps/dh/subject.h"
#include "asset/findings.h"
#include "asset/load.h"
#include "asset/look.h"
#include "asset/schemas.h"
#include "base/jobs.h"
#include "base/log.h"

namespace dh::apps {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t listed_contributors = 5;

double milliseconds_since(Clock::time_point start) {
    return std::round(std::chrono::duration<double, std::micro>(Clock::now() - start).count()) / 1000;
}

template <class Named>
Json names_of(const std::vector<Named>& items) {
    Json names = Json::array();
    for (const Named& item : items) names.push(item.name);
    return names;
}

Json closure_json(const pallet::Closure& closure) {
    Json members = Json::array();
    for (const pallet::PalletPtr& member : closure.members()) {
        members.push(Json::object({{"id", member->id()},
                                   {"version", member->header().manifest.version},
                                   {"fingerprint", member->fingerprint().hex()}}));
    }
    return members;
}

Json cost_json(const asset::Cost& cost) {
    return Json::object({{"triangles", cost.triangles},
                         {"textureBytes", cost.texture_bytes},
                         {"materials", cost.materials},
                         {"bones", cost.bones},
                         {"springJoints", cost.spring_joints},
                         {"storedBytes", cost.stored_bytes},
                         {"downloadBytes", cost.download_bytes}});
}

Json ratings_json(const asset::Cost& cost, const Bounds& bounds) {
    Json ratings = Json::array();
    for (const asset::Rating& rating : asset::rate(cost, bounds)) {
        ratings.push(Json::object({{"measure", rating.measure},
                                   {"value", std::round(rating.value * 1000) / 1000},
                                   {"rank", asset::rank_name(rating.rank())},
                                   {"limits", Json::array_of(rating.limits)}}));
    }
    return ratings;
}

Json contributors_json(const asset::Contributors& largest) {
    const auto list = [](const std::vector<asset::Contributor>& contributors) {
        Json items = Json::array();
        for (const auto& [name, amount] : contributors) items.push(Json::object({{"name", name}, {"amount", amount}}));
        return items;
    };
    return Json::object({{"triangles", list(largest.triangles)},
                         {"textureBytes", list(largest.texture_bytes)},
                         {"downloadBytes", list(largest.download_bytes)}});
}

Json humanoid_json(const asset::Object& object) {
    Json bones = Json::object();
    for (std::size_t bone = 0; bone < asset::bone_count; ++bone) {
        if (object.bones[bone] == asset::none) continue;
        bones.set(asset::bone_name(asset::Bone(bone)), object.nodes[object.bones[bone]].name);
    }
    return bones;
}

Json license_json(const asset::License& license) {
    return Json::object({{"name", license.name},
                         {"url", license.url},
                         {"authors", Json::array_of(license.authors)},
                         {"wear", license.author_only ? "author" : "everyone"},
                         {"redistribute", license.redistribute()}});
}

void describe_object(const asset::Object& object, const pallet::Closure& closure, Json& report) {
    const Bounds bounds = asset::measure_bounds(object);
    const asset::Cost cost = asset::measure_cost(object, closure);
    report.set("name", object.name);
    report.set("definition", object.definition);
    report.set("bounds", Json::object({{"min", dh::to_json(bounds.empty() ? Vec3(0) : bounds.min)},
                                       {"max", dh::to_json(bounds.empty() ? Vec3(0) : bounds.max)}}));
    report.set("nodes", names_of(object.nodes));
    report.set("slots", Json::array_of(asset::slot_names(object)));
    report.set("shapes", Json::array_of(asset::shape_names(object)));
    report.set("expressions", names_of(object.expressions));
    report.set("toggles", names_of(object.toggles));
    report.set("cost", cost_json(cost));
    report.set("rank", asset::rank_name(asset::rank_of(cost, bounds)));
    report.set("ratings", ratings_json(cost, bounds));
    report.set("contributors", contributors_json(asset::largest_contributors(object, closure, listed_contributors)));
    report.set("eyeHeight", object.eye_height);
    report.set("humanoid", humanoid_json(object));
    report.set("license", license_json(object.license));
    report.set("findings", to_json(asset::list_findings(object, cost, bounds)));
}

Result<Json> inspect(const pallet::Workspace& workspace, std::string_view barcode, Diagnostics& warnings) {
    // A game has its threads before it loads an avatar, so starting them is no part of the load.
    start_workers();
    const Clock::time_point start = Clock::now();
    const Subject subject = DH_TRY(open_subject(workspace, barcode, warnings));
    const std::string_view extension = pallet::extension_of(subject.barcode.path);
    Json report =
        Json::object({{"barcode", subject.barcode.text()}, {"closure", closure_json(subject.content.closure())}});

    if (asset::is_loadable(subject.barcode.path) || extension == ".glb") {
        const asset::Object object = DH_TRY(asset::load_object(subject.content, subject.barcode, warnings));
        report.set("loadMs", milliseconds_since(start));
        describe_object(object, subject.content.closure(), report);
    } else if (extension == ".dh-mat" || extension == ".dh-rig" || extension == ".dh-look") {
        report.set("definition",
                   asset::without_nulls(DH_TRY(asset::load_definition(subject.content, subject.barcode))));
    } else {
        return error("wrongKind", "{} is not a definition or a model", subject.barcode.text())
            .with_remedy(fmt::format("`dh info {}` lists the pallet's files, and `dh extract` writes them out",
                                     subject.barcode.pallet));
    }
    if (extension == ".dh-map") {
        Result<Json> look = asset::fold_map_look(subject.content, subject.barcode);
        if (!look) warnings.push_back(look.error());
        report.set("look", asset::without_nulls(look.value_or(Json::object())));
    }
    return report;
}

Result<int> run_inspect(const Tool& tool, std::string_view barcode) {
    const pallet::Workspace workspace = DH_TRY(tool.program.workspace());
    Diagnostics warnings;
    Result<Json> report = inspect(workspace, barcode, warnings);
    soften(warnings);
    for (const Diagnostic& each : warnings) log_diagnostic(each);
    if (!report) return std::move(report.error());
    report->set("diagnostics", to_json(warnings));
    if (tool.json) {
        print_json(*report);
    } else {
        print_inspection(*report, tool.verbose);
    }
    return 0;
}

}  // namespace

void add_inspect_verb(Tool& tool) {
    const auto barcode = std::make_shared<std::string>();
    tool.verb("inspect", "Shows what the engine would load: its cost, rank, findings and folded definition",
              [&tool, barcode] { return run_inspect(tool, *barcode); })
        .option("BARCODE", *barcode, "A definition or a model, such as dev.example.avatars.nova:nova.dh-avatar")
        .required();
}

}  // namespace dh::apps
