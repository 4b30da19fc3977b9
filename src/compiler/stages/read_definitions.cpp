#include <algorithm>

#include "asset/material.h"
#include "asset/schemas.h"
#include "base/text.h"
#include "compiler/stages/job.h"
#include "compiler/stages/references.h"

namespace dh::compiler {
namespace {

using asset::DefinitionKind;
using pallet::Barcode;
using pallet::Target;

class DefinitionReader {
public:
    explicit DefinitionReader(Job& job) : job_(job), references_(job.manifest, job.tree, job.draft.closure()) {}

    void read_all() {
        resolve_house_look();
        for (const SourceFile& file : job_.tree.files()) {
            if (file.kind == FileKind::definition) job_.draft.definitions[file.path] = read(file);
            if (file.kind == FileKind::recipe) job_.settings[&file] = read(file);
            if (file.kind == FileKind::sidecar) read_sidecar(file);
            if (file.kind == FileKind::plain) warn_of_unknown_kind(file);
        }
        for (auto& [file, recipe] : job_.settings) {
            if (file->kind == FileKind::recipe) inherit_recipe(*file, recipe);
        }
        for (const auto& [path, json] : job_.draft.definitions) {
            if (!json.is_null()) note_needs({job_.manifest.id, path});
        }
    }

private:
    void resolve_house_look() {
        const Json& look = job_.source.json["look"];
        if (!look.is_string()) return;
        Result<Resolved> resolved = references_.resolve(look.text(), Target::look, manifest_name);
        if (!resolved) return job_.report(std::move(resolved.error()).at(look.origin));
        job_.manifest.look = resolved->barcode.text();
    }

    Result<std::string> resolve(std::string_view reference, Target target, const SourceFile& from,
                                const DiskFile& written_in) {
        Resolved resolved = DH_TRY(references_.resolve(reference, target, written_in.name));
        const SourceFile* file = resolved.file;
        if (file == nullptr) return resolved.text();
        if (from.kind == FileKind::recipe) {
            resolved.barcode.path = file->path;
        } else if (file->replaced) {
            return error("pathClash", R"("{}" cannot be packed as "{}", which "{}" is already)", file->path,
                         file->packed, job_.tree.find(file->packed)->disk.name)
                .with_remedy("name that file, or rename this one");
        }
        if (target == Target::texture) job_.named_images.insert(file);
        return resolved.text();
    }

    /// Null if what is left of the file would mislead later checks.
    Json read_layer(const SourceFile& file, const DiskFile& disk) {
        const fs::path location = job_.tree.folder() / disk.name;
        Result<Json> json = job_.run.documents.read(location);
        if (!json) {
            job_.report(job_.run.documents.place(std::move(json.error()), location));
            return {};
        }
        bool sound = true;
        const auto resolver = [&](std::string_view reference, Target target) {
            Result<std::string> resolved = resolve(reference, target, file, disk);
            sound = sound && (resolved || target == Target::material || target == Target::texture);
            return resolved;
        };
        Diagnostics problems;
        check_value(*json, asset::definition_type(*asset::definition_kind(file.path)).type(), resolver, problems);
        if (file.kind == FileKind::recipe && has_errors(problems)) sound = false;
        for (Diagnostic& problem : problems) job_.report(std::move(problem), &file);
        json->erase("$schema");
        json->erase("$type");
        return sound ? *std::move(json) : Json();
    }

    Json read(const SourceFile& file) {
        Json json = read_layer(file, file.disk);
        if (file.overlay) {
            const Json overlay = read_layer(file, *file.overlay);
            json = json.is_null() ? Json() : asset::fold(std::move(json), overlay);
        }
        // An object can be checked as well with a blank material as with the real one.
        return json.is_null() && asset::definition_kind(file.path) == DefinitionKind::material ? Json::object() : json;
    }

    void read_sidecar(const SourceFile& sidecar) {
        const std::string subject = pallet::with_extension(sidecar.path, "");
        const bool for_model = asset::definition_kind(sidecar.path) == DefinitionKind::model_settings;
        const auto suits = [&](const SourceFile& file) {
            return for_model ? file.kind == FileKind::model
                             : file.kind == FileKind::image || file.kind == FileKind::layered_image;
        };
        Json json = read(sidecar);
        if (const SourceFile* file = job_.tree.find(subject); file != nullptr && suits(*file)) {
            if (job_.settings.emplace(file, std::move(json)).second) return;
            job_.report(error("pathClash", "\"{}\" has two sidecars, one under each of its names", file->path)
                            .with_remedy("keep one of them"),
                        &sidecar);
            return;
        }
        std::vector<std::string> names;
        for (const SourceFile& file : job_.tree.files()) {
            if (orphans_ >= max_suggestions || names.size() >= max_suggestion_candidates) break;
            if (suits(file)) names.push_back(file.path);
        }
        ++orphans_;
        job_.report(warning("orphanSidecar", "there is no {} \"{}\" for this to apply to",
                            for_model ? "model" : "image", subject)
                        .with_remedy(did_you_mean(subject, names)),
                    &sidecar);
    }

    void warn_of_unknown_kind(const SourceFile& file) {
        const std::string_view extension = pallet::extension_of(file.path);
        // An editor that hides extensions saves "skin.dh-mat" as "skin.dh-mat.txt".
        const std::string inner = lower_ascii(pallet::extension_of(pallet::stem_of(file.path)));
        if (asset::definition_kind(inner)) {
            return job_.report(warning("unknownKind", "its name ends in \"{}\", so this is packed unread", extension)
                                   .with_remedy(fmt::format("rename it to \"{}\"", pallet::stem_of(file.path))),
                               &file);
        }
        if (!extension.starts_with(".dh")) return;
        std::vector<std::string> known;
        for (const asset::DefinitionType& type : asset::definition_types()) {
            if (type.kind != DefinitionKind::manifest) known.emplace_back(type.extension);
        }
        job_.report(warning("unknownKind", "\"{}\" is not a kind of definition, so this is packed unread", extension)
                        .with_remedy(did_you_mean(extension, known)),
                    &file);
    }

    void inherit_recipe(const SourceFile& file, Json& recipe) {
        std::vector<std::string> chain{file.path};
        while (recipe["inherits"].is_string()) {
            const Json link = recipe["inherits"];
            const SourceFile& parent = *job_.tree.find(link.text().substr(1));
            const bool repeats = std::ranges::count(chain, parent.path) > 0;
            chain.push_back(parent.path);
            if (repeats)
                job_.report(error("inheritanceCycle", "inheritance goes in a circle: {}", joined(chain, " -> "))
                                .at(link.origin));
            const Json base = job_.settings_of(parent);
            recipe.erase("inherits");
            recipe = repeats || base.is_null() ? Json() : asset::fold(base, recipe);
        }
        if (recipe.is_null() || recipe["source"].is_null() != recipe["pack"].is_null()) return;
        job_.report(error("badRecipe", R"(a .dh-tex has either "source" or "pack", and this has {})",
                          recipe["pack"].is_null() ? "neither" : "both")
                        .at(recipe.origin),
                    &file);
        recipe = Json();
    }

    void note_model(const Json& reference) {
        const Result<Barcode> barcode = Barcode::parse(reference.text());
        if (barcode && asset::fits_target(barcode->path, Target::model)) job_.placed_models.insert(*barcode);
    }

    /// Checks the inheritance, and notes which companions this level of the definition calls for.
    void note_needs(const Barcode& barcode) {
        const SourceFile* file = job_.tree.find(barcode.path);
        if (Result<Json> whole = load_definition(job_.draft, barcode); !whole)
            job_.report(std::move(whole.error()), file);
        const Json json = job_.draft.definition(barcode).value_or(Json());
        const DefinitionKind kind = *asset::definition_kind(barcode.path);
        if (kind == DefinitionKind::material) {
            for (const asset::ChannelInfo& channel : asset::channels) {
                if (const auto use = texture_use(json, channel))
                    job_.texture_uses.emplace(*use, json[channel.key].origin);
            }
        } else if (kind == DefinitionKind::map) {
            for (const Json& entity : json["entities"].items()) note_model(entity["source"]);
        } else if (kind == DefinitionKind::object || kind == DefinitionKind::avatar) {
            note_model(json["model"]);
            for (const Json& child : json["children"].items()) note_model(child["source"]);
        }
    }

    Job& job_;
    References references_;
    std::size_t orphans_ = 0;
};

}  // namespace

void read_definitions(Job& job) {
    DefinitionReader(job).read_all();
}

}  // namespace dh::compiler
