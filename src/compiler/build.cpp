#include "compiler/build.h"

#include <algorithm>

#include "base/text.h"
#include "compiler/platforms.h"
#include "compiler/stages/pallet_build.h"
#include "pallet/version.h"

namespace dh::compiler {
namespace {

using pallet::PalletPtr;

/// Walks the dependencies depth first, so that each pallet is built after all that it needs.
class Builder {
public:
    explicit Builder(const Run& run) : run_(run), sources_(run.workspace, run.documents, run.options.core == nullptr) {}

    BuildReport run() {
        for (const SourcePallet* source : wanted()) {
            if (!results_.contains(source->manifest.id)) build(*source);
        }
        return std::move(report_);
    }

private:
    std::vector<const SourcePallet*> wanted() {
        std::vector<const SourcePallet*> sources;
        if (run_.options.ids.empty()) {
            sources = sources_.all();
            report_.diagnostics = sources_.strays();
        }
        for (const std::string& id : run_.options.ids) {
            const SourcePallet* source = pallet::check_id(id) ? sources_.find(id) : nullptr;
            if (source == nullptr) source = sources_.holding(id);
            if (source != nullptr) {
                sources.push_back(source);
                continue;
            }
            report_.diagnostics.push_back(error("missingPallet", "there is no source pallet {} under \"{}\"", id,
                                                run_.workspace.sources().string())
                                              .with_remedy(did_you_mean(id, source_ids(run_.workspace))));
            report_.pallets.push_back({id});
        }
        return sources;
    }

    Result<PalletPtr> open_compiled(std::string_view id) const {
        const fs::path for_platform = run_.workspace.output_path(id, run_.platform);
        return !run_.platform.empty() && path_exists(for_platform) ? pallet::Pallet::open(for_platform)
                                                                   : run_.workspace.open_pallet(id);
    }

    /// From its sources if it has any, else as compiled.
    Result<PalletPtr> provide(std::string_view id) {
        if (const auto start = std::ranges::find(under_way_, id); start != under_way_.end()) {
            return error("dependencyCycle", "these pallets depend on each other: {} -> {}",
                         joined(std::span(start, under_way_.end()), " -> "), id)
                .with_remedy("move what they share into a pallet of its own");
        }
        if (!results_.contains(id)) {
            if (const SourcePallet* source = sources_.find(id)) {
                build(*source);
            } else {
                results_.emplace(id, open_compiled(id));
            }
        }
        return results_.find(id)->second;
    }

    /// The dependencies that can be had, theirs included. Whatever is wrong goes to `problems`.
    pallet::Closure gather(const SourcePallet& source, Diagnostics& problems) {
        std::vector<PalletPtr> members;
        for (const auto& [id, range] : source.manifest.dependencies) {
            const auto declared = source.json["dependencies"].members();
            const JsonMember& declaration = *std::ranges::find(declared, id, &JsonMember::key);
            Diagnostics found;
            Result<pallet::Closure> closure =
                pallet::open_closure(id, [&](std::string_view member) { return provide(member); }, nullptr, found);
            if (!closure && closure.error().code == "missingPallet") {
                found.push_back(error("missingDependency",
                                      "{} depends on {}, which has no source here and is not compiled",
                                      source.manifest.id, id)
                                    .with_remedy(fmt::format("put its .pallet in \"{}\"",
                                                             run_.documents.shown(run_.workspace.pallets()))));
            } else if (!closure) {
                found.push_back(std::move(closure.error()));
            } else {
                const std::string& version = closure->members().back()->header().manifest.version;
                if (!pallet::version_satisfies(version, range)) {
                    problems.push_back(error("versionMismatch", "{} is version {}, which is not {}", id, version, range)
                                           .with_remedy(fmt::format("get another version, or write \"^{}\"", version))
                                           .at(declaration.value.origin));
                }
                for (const PalletPtr& member : closure->members()) {
                    if (std::ranges::count(members, member) == 0) members.push_back(member);
                }
            }
            for (Diagnostic& problem : found) problems.push_back(std::move(problem).at(declaration.origin));
        }
        return {std::move(members), run_.options.core};
    }

    void build(const SourcePallet& source) {
        const std::string& id = source.manifest.id;
        under_way_.push_back(id);
        Diagnostics unplaced;
        pallet::Closure dependencies = gather(source, unplaced);
        under_way_.pop_back();

        Diagnostics& all = report_.diagnostics;
        const std::size_t first = all.size();
        all.insert(all.end(), source.problems.begin(), source.problems.end());
        for (Diagnostic& problem : unplaced)
            all.push_back(run_.documents.place(std::move(problem), source.manifest_file));
        const bool doomed = std::any_of(all.begin() + static_cast<std::ptrdiff_t>(first), all.end(),
                                        [](const Diagnostic& each) { return each.severity == Severity::error; });

        // With no ID to go by, every reference would be one more error.
        const bool readable = source.json["id"].text() == id;
        BuiltPallet built = readable ? build_pallet(run_, source, std::move(dependencies), doomed) : BuiltPallet();
        if (!built.pallet && !doomed && !has_errors(built.diagnostics)) {
            built.diagnostics.push_back(error("buildFailed", "{} needs something that is broken or missing", id));
        }
        std::ranges::move(built.diagnostics, std::back_inserter(all));

        PalletOutcome& outcome = report_.pallets.emplace_back(id, built.state);
        if (built.pallet && !run_.options.check_only) {
            outcome.fingerprint = built.pallet->fingerprint();
            outcome.path = run_.workspace.output_path(id, run_.platform);
        }
        if (built.pallet) {
            results_.emplace(id, std::move(built.pallet));
        } else {
            results_.emplace(id, std::unexpected(error("dependencyFailed", "the dependency {} did not build", id)));
        }
    }

    const Run& run_;
    SourceIndex sources_;
    std::vector<std::string> under_way_;
    std::map<std::string, Result<PalletPtr>, std::less<>> results_;
    BuildReport report_;
};

Result<BuildReport> try_build(const pallet::Workspace& workspace, const BuildOptions& options) {
    const std::string platform = options.platform.empty() ? "" : DH_TRY(platform_id(options.platform));
    std::optional<ScratchFolder> scratch;
    if (options.check_only) scratch.emplace(DH_TRY(ScratchFolder::create()));
    const Cache cache(options.clean ? fs::path() : workspace.cache(), scratch ? scratch->path() : workspace.cache());
    Documents documents(workspace.root);
    const Run run{workspace, options, platform, documents, cache, scratch ? scratch->path() : fs::path()};
    BuildReport report = Builder(run).run();
    cache.prune();
    return report;
}

}  // namespace

BuildReport build(const pallet::Workspace& workspace, const BuildOptions& options) {
    Result<BuildReport> report = try_build(workspace, options);
    return report ? *std::move(report) : BuildReport{.diagnostics = {std::move(report.error())}};
}

std::vector<std::string> source_ids(const pallet::Workspace& workspace) {
    Documents documents(workspace.root);
    SourceIndex sources(workspace, documents, false);
    std::vector<std::string> ids;
    for (const SourcePallet* source : sources.all()) ids.push_back(source->manifest.id);
    return ids;
}

}  // namespace dh::compiler
