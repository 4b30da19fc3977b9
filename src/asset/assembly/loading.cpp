#include "asset/assembly/loading.h"

#include "base/text.h"

namespace dh::asset::assembly {
namespace {

constexpr std::size_t max_problems = 500;
constexpr std::size_t max_suggestions = 32;
constexpr std::size_t max_message_length = 2000;

/// Lets `load_definition` fold from the levels that a load has read and paid for.
class PaidLevels final : public Content {
public:
    explicit PaidLevels(Loading& loading) : Content(loading.content.closure()), loading_(loading) {}

    [[nodiscard]] Result<Json> definition(const pallet::Barcode& barcode) const override {
        const Definition* level = DH_TRY(loading_.level(barcode));
        loading_.spend(level->steps);
        DH_TRY(loading_.status());
        return *level->json;
    }

private:
    Loading& loading_;
};

Definition share(Json json) {
    const std::uint64_t steps = steps_of(json);
    return {std::make_shared<const Json>(std::move(json)), steps};
}

}  // namespace

std::uint64_t steps_of(const Json& value) {
    std::uint64_t steps = steps_of_name(value.text());
    for (const Json& item : value.items()) steps += steps_of(item);
    for (const JsonMember& member : value.members()) steps += steps_of_name(member.key) + steps_of(member.value);
    return steps;
}

Result<> Loading::status() const {
    if (failure_) return std::unexpected(*failure_);
    return {};
}

void Loading::fail(Diagnostic cause) {
    if (!failure_) failure_ = std::move(cause);
}

bool Loading::within(std::uint64_t value, std::uint64_t limit, const char* code, std::string_view what) {
    if (value > limit && ok()) {
        fail(error(code, "it takes at least {} {}, and the limit is {}", value, what, limit)
                 .with_remedy("simplify it, or add fewer copies of its parts"));
    }
    return ok();
}

bool Loading::spend(std::uint64_t steps) {
    return within(steps_ += steps, limits.steps, "tooComplex", "steps to assemble");
}

bool Loading::reserve(const pallet::Barcode& entry) {
    decoded_bytes_ += content.size_of(entry).value_or(0);
    return within(decoded_bytes_, limits.decoded_bytes, "tooLarge", "bytes once decoded");
}

void Loading::report(Diagnostic problem) {
    if (!ok() || reported_.size() > max_problems) return;
    if (problem.message.size() > max_message_length) problem.message.resize(max_message_length);
    const auto [document, offset] = problem.origin;
    if (!reported_.insert(fmt::format("{} {} {}", document, offset, problem.message)).second) return;
    if (reported_.size() > max_problems) {
        problem = error("tooManyProblems", "more than {} problems; the rest are not listed", max_problems);
    }
    problems_.push_back(std::move(problem));
}

void Loading::report_unknown(Diagnostic problem, std::string_view name,
                             const std::function<std::vector<std::string>()>& candidates) {
    constexpr std::size_t longest = 200;
    constexpr std::size_t listed = 8;
    if (ok() && name.size() <= longest && suggestions_++ < max_suggestions) {
        std::vector<std::string> names = candidates();
        std::erase_if(names, [](const std::string& candidate) { return candidate.size() > longest; });
        problem.remedy = did_you_mean(name, names);
        if (problem.remedy.empty() && !names.empty()) {
            const auto first = std::span(names).first(std::min(names.size(), listed));
            problem.remedy = fmt::format("it has \"{}\"{}", joined(first, "\", \""),
                                         names.size() > listed ? " and more; `dh inspect -v` lists them" : "");
        }
    }
    report(std::move(problem));
}

void Loading::report_unread(Diagnostic cause, Origin named_at) {
    if (cause.origin.document == 0) cause.origin = named_at;
    if (cause.code == "missingPallet" || cause.code == "missingAsset") {
        report(std::move(cause).as(Severity::warning));
    } else {
        fail(std::move(cause));
    }
}

Result<const Definition*> Loading::level(const pallet::Barcode& barcode) {
    auto found = levels_.find(barcode);
    if (found != levels_.end()) return &found->second;
    reserve(barcode);
    // By size, since comments and spaces take time too and leave no value behind.
    spend(100 + std::min(content.size_of(barcode).value_or(0), max_definition_size) / 16);
    DH_TRY(status());
    Json json = DH_TRY(content.definition(barcode));
    return &levels_.emplace(barcode, share(std::move(json))).first->second;
}

Result<Definition> Loading::folded(const pallet::Barcode& barcode) {
    auto found = folded_.find(barcode);
    if (found != folded_.end()) return found->second;
    const auto read = [&]() -> Result<Definition> {
        return share(DH_TRY(load_definition(PaidLevels(*this), barcode)));
    };
    return folded_.emplace(barcode, read()).first->second;
}

std::shared_ptr<const Json> Loading::follow(const Json& reference, std::string_view extension) {
    const auto read = [&]() -> Result<Definition> {
        const pallet::Barcode barcode = DH_TRY(pallet::Barcode::parse(reference.text()));
        if (!barcode.path.ends_with(extension)) return error("wrongKind", "{} is not a {}", barcode.text(), extension);
        return folded(barcode);
    };
    Result<Definition> definition = read();
    if (!definition) report_unread(std::move(definition.error()), reference.origin);
    return definition && spend(definition->steps) ? definition->json : nullptr;
}

}  // namespace dh::asset::assembly
