// Exports of real avatars, judged by other people's programs: the Khronos validator and three-vrm.

#include "base/text.h"
#include "bench.h"

namespace dh::bench {
namespace {

class Checker {
public:
    /// Gives the barcode.
    std::string import(const fs::path& model, const char* kind = "avatar") {
        const std::string id = fmt::format("dev.check.m{}", ++imports_);
        return std::string(dh({"import", model, "--id", id, "--as", kind})["barcode"].text());
    }

    /// A child of `wearer` in a linked `garment`, with a second copy of that as a prop in its hand.
    std::string dress(const std::string& wearer, const std::string& garment) {
        const fs::path source = folder_ / "workspace/Source/dev.check/dressed";
        const auto pallet_of = [](const std::string& barcode) { return barcode.substr(0, barcode.find(':')); };
        test::put_file(
            source / "pallet.dh",
            fmt::format(
                R"({{"id": "dev.check.dressed", "version": "1.0.0", "dependencies": {{"{}": "*", "{}": "*"}}}})",
                pallet_of(wearer), pallet_of(garment)));
        test::put_file(source / "dressed.dh-avatar", fmt::format(R"({{"inherits": "{0}", "children": [
            {{"path": "Suit", "source": "{1}", "components": [{{"$type": "dh.armatureLink"}}]}},
            {{"path": "Doll", "source": "{1}", "parent": "LeftHand", "scale": 0.1}}]}})",
                                                                 wearer, garment));
        dh({"build", "dev.check.dressed"});
        return "dev.check.dressed:dressed.dh-avatar";
    }

    void check(std::string_view what, const std::string& barcode) {
        const Json before = dh({"inspect", barcode});
        const bool humanoid = !before["findings"].compact().contains("unmappedBones");
        const fs::path file = folder_ / (humanoid ? "export.vrm" : "export.glb");
        dh({"export", barcode, "-o", file});

        std::vector<std::string> faults;
        const Json validated = run_peer("validate.mjs", {file}).json();
        if (validated["errors"].integer(-1) != 0) faults.push_back(validated.compact());
        const std::int64_t joints = before["cost"]["springJoints"].integer();
        if (humanoid) {
            const Json loaded = run_peer("springs.mjs", {file, "--trace"}).json();
            if (loaded["springJoints"].integer(-1) != joints) {
                faults.push_back(fmt::format("three-vrm has {} spring joints {}", loaded["springJoints"].compact(),
                                             loaded["error"].text()));
            }
        }
        const Json after = dh({"inspect", import(file)});
        for (const char* key : {"triangles", "textureBytes", "materials", "bones", "springJoints"}) {
            if (after["cost"][key] == before["cost"][key]) continue;
            faults.push_back(
                fmt::format("{} {} came back as {}", key, before["cost"][key].compact(), after["cost"][key].compact()));
        }
        expect_at_most(what,
                       fmt::format("{}, {} spring joints; faults: {}", file.extension().string(), joints,
                                   faults.empty() ? "none" : joined(faults, "; ")),
                       double(faults.size()), 0);
    }

private:
    Json dh(std::vector<std::string> arguments) {
        arguments.emplace_back("--json");
        return succeeded(test::run_dh(folder_.path(), std::move(arguments))).json();
    }

    test::TempFolder folder_;
    int imports_ = 0;
};

void run() {
    const fs::path avatars = corpus() / "avatars";
    Checker checker;
    for (const fs::path& folder : list_folder(avatars)) {
        for (const fs::path& file : list_folder(folder)) {
            const fs::path extension = file.extension();
            if (extension != ".vrm" && extension != ".glb" && extension != ".gltf" && extension != ".fbx") continue;
            checker.check(folder.filename().string(), checker.import(file));
        }
    }
    checker.check("an outfit", checker.dress(checker.import(avatars / "vrm0-godette/Godette_vrm_v4.vrm"),
                                             checker.import(avatars / "glb-valid/Black_F_1_Casual.glb", "object")));
}

const Benchmark benchmark("export", run);

}  // namespace
}  // namespace dh::bench
