#include "asset/assembly/plan.h"

#include <algorithm>

#include "asset/schemas.h"
#include "base/text.h"

namespace dh::asset::assembly {
namespace {

using pallet::Barcode;

bool is_object(const Barcode& barcode) {
    return fits_target(barcode.path, pallet::Target::object);
}

Json object_of_model(const Barcode& model, Origin named_at) {
    Json reference = model.text();
    reference.origin = named_at;
    return Json::object({{"model", std::move(reference)}});
}

/// The geometry is a record of its own, so that the map's materials do not reach the objects placed in it.
Json object_of_map(const Json& map) {
    Json children = Json::array();
    if (map["geometry"].is_string()) {
        Json renderer = Json::object({{"$type", "dh.renderer"}, {"materials", map["materials"]}});
        children.push(Json::object(
            {{"path", "geometry"}, {"source", map["geometry"]}, {"components", Json::array({std::move(renderer)})}}));
    }
    for (const Json& entity : map["entities"].items()) {
        if (entity["type"].text() != "object" || !entity["source"].is_string()) continue;
        const std::string_view source = entity["source"].text();
        const std::string_view stem = pallet::stem_of(source.substr(source.find(':') + 1));
        const std::string path = fmt::format("{} {}", stem, children.items().size());
        children.push(entity).set("path", path);
    }
    return Json::object({{"children", std::move(children)}});
}

class Planner {
public:
    explicit Planner(Loading& loading) : loading_(loading) {}

    Result<Plan> run(const Barcode& barcode) {
        Part first;
        if (barcode.path.ends_with(".dh-map")) {
            plan_.definition = DH_TRY(loading_.folded(barcode)).json;
            DH_TRY(take_license(barcode, *plan_.definition));
            first.definition = std::make_shared<const Json>(object_of_map(*plan_.definition));
        } else {
            first.definition = DH_TRY(define(barcode, {}));
            plan_.definition = is_object(barcode) ? first.definition : nothing_;
        }
        trail_.push_back(barcode.text());
        add(std::move(first));
        DH_TRY(loading_.status());
        return std::move(plan_);
    }

private:
    Result<std::shared_ptr<const Json>> define(const Barcode& barcode, Origin named_at) {
        if (barcode.path.ends_with(".glb")) return std::make_shared<const Json>(object_of_model(barcode, named_at));
        if (!is_object(barcode)) {
            return error("wrongKind", "{} is not an avatar, an object or a model", barcode.text())
                .with_remedy("name a .dh-avatar, a .dh-obj or a .glb");
        }
        const Definition definition = DH_TRY(loading_.folded(barcode));
        loading_.spend(definition.steps);
        DH_TRY(take_license(barcode, *definition.json));
        return definition.json;
    }

    /// Walks the chain level by level, since folding would let a child loosen its parent's terms.
    Result<> take_license(Barcode barcode, const Json& folded) {
        License& license = plan_.license;
        // A hat's license must not pass for that of a body which names none.
        if (!license_named_ && (folded["model"].is_string() || folded["license"].is_object())) {
            license_named_ = true;
            license.name = folded["license"]["name"].text();
            license.url = folded["license"]["url"].text();
            license.terms = without_nulls(folded["license"]["terms"]);
        }
        while (licensed_.insert(barcode).second) {
            const Json& level = *DH_TRY(loading_.level(barcode))->json;
            if (level["license"].is_object()) license.stated.push_back(level["license"]);
            license.author_only |= level["license"]["wear"].text() == "author";
            if (forbids_redistribution(level)) license.withheld_by.push_back(barcode);
            for (const Json& author : level["license"]["authors"].items()) {
                if (authors_.insert(author.text()).second) license.authors.emplace_back(author.text());
            }
            if (!level["inherits"].is_string()) break;
            barcode = DH_TRY(Barcode::parse(level["inherits"].text()));
        }
        return {};
    }

    std::uint32_t model_index(const Json& reference) {
        Result<Barcode> file = Barcode::parse(reference.text());
        if (!file) {
            loading_.fail(std::move(file.error()).at(reference.origin));
            return none;
        }
        const auto [found, fresh] = model_indices_.emplace(*file, plan_.models.size());
        if (fresh) plan_.models.push_back({*file, reference.origin});
        return found->second;
    }

    /// What a record adds; null if that cannot be had.
    std::shared_ptr<const Json> define_source(const Json& source) {
        const auto read = [&]() -> Result<std::shared_ptr<const Json>> {
            if (std::find(trail_.begin(), trail_.end(), source.text()) != trail_.end()) {
                return error("objectCycle", "an object adds itself: {} -> {}", joined(trail_, " -> "), source.text())
                    .with_remedy("remove one of these records");
            }
            return define(DH_TRY(Barcode::parse(source.text())), source.origin);
        };
        auto definition = read();
        if (!definition) loading_.report_unread(std::move(definition.error()), source.origin);
        return definition.value_or(nullptr);
    }

    void add(Part part) {
        const auto index = std::uint32_t(plan_.parts.size());
        const Json& definition = *part.definition;
        if (definition["model"].is_string()) part.model = model_index(definition["model"]);
        plan_.parts.push_back(std::move(part));

        for (const Json& record : definition["children"].items()) {
            if (!record["source"].is_string()) continue;
            loading_.within(trail_.size(), loading_.limits.nesting, "nestedTooDeep", "levels of added objects");
            loading_.within(plan_.parts.size(), loading_.limits.nodes, "tooManyNodes", "nodes");
            if (!loading_.spend(16)) return;
            const auto source = record["remove"].boolean() ? nullptr : define_source(record["source"]);
            const auto added = std::uint32_t(plan_.parts.size());
            plan_.parts[index].added.push_back(added);
            trail_.emplace_back(record["source"].text());
            add({.definition = source ? source : nothing_, .owner = index, .record = &record});
            trail_.pop_back();
            if (!source) plan_.mark_partial(added);
        }
    }

    Loading& loading_;
    Plan plan_;
    std::shared_ptr<const Json> nothing_ = std::make_shared<const Json>(Json::object());
    /// The barcodes that lead to the part being planned.
    std::vector<std::string> trail_;
    std::map<Barcode, std::uint32_t> model_indices_;
    bool license_named_ = false;
    std::set<Barcode> licensed_;
    std::set<std::string_view> authors_;
};

}  // namespace

void Plan::mark_partial(std::uint32_t part) {
    for (; part != none; part = parts[part].owner) parts[part].partial = true;
}

std::string Plan::path_of(std::uint32_t part) const {
    const std::string_view own = (*parts[part].record)["path"].text();
    return parts[part].owner == 0 ? std::string(own) : fmt::format("{}/{}", path_of(parts[part].owner), own);
}

Result<Plan> make_plan(Loading& loading, const Barcode& barcode) {
    return Planner(loading).run(barcode);
}

std::vector<TextureUse> foreseen_textures(Loading& loading, const Plan& plan) {
    // Empty for a slot that is given twice.
    std::map<std::string_view, std::string_view> materials;
    const auto note_materials = [&](const Json& holder) {
        for (const Json& component : holder["components"].items()) {
            for (const JsonMember& slot : component["materials"].members()) {
                const auto [found, fresh] = materials.emplace(slot.key, slot.value.text());
                if (!fresh && found->second != slot.value.text()) found->second = {};
            }
        }
    };
    for (const Part& part : plan.parts) {
        note_materials(*part.definition);
        for (const Json& record : (*part.definition)["children"].items()) {
            if (record["remove"].boolean() || !record["enabled"].boolean(true)) return {};
            note_materials(record);
        }
    }
    std::vector<TextureUse> uses;
    for (const auto& [slot, reference] : materials) {
        // Whatever is wrong with one is reported when assembly comes to it.
        const Result<Barcode> barcode = Barcode::parse(reference);
        const Result<Definition> material = barcode ? loading.folded(*barcode) : std::unexpected(barcode.error());
        if (!material || !loading.spend(material->steps + channels.size())) continue;
        for (const ChannelInfo& channel : channels) {
            if (auto use = texture_use(*material->json, channel)) uses.push_back(*std::move(use));
        }
    }
    return uses;
}

Transform placed_by(const Json& record, Transform transform) {
    transform.position = to_vec3(record["position"], transform.position);
    if (record["rotation"].is_array()) transform.rotation = from_euler_degrees(to_vec3(record["rotation"]));
    const Json& scale = record["scale"];
    transform.scale = scale.is_number() ? Vec3(scale.real()) : to_vec3(scale, transform.scale);
    return transform;
}

std::string_view parent_named_by(const Json& record) {
    const std::string_view path = record["path"].text();
    const std::size_t slash = path.rfind('/');
    return record["parent"].text(slash == std::string_view::npos ? std::string_view() : path.substr(0, slash));
}

}  // namespace dh::asset::assembly
