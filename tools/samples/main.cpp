#include "apps/common/command_line.h"
#include "samples/samples.h"

namespace {

using namespace dh;

Bytes vrm_named(std::string_view name) {
    if (name == "fennel") return samples::character_vrm(samples::Character::fennel);
    if (name == "juniper") return samples::character_vrm(samples::Character::juniper);
    if (name == "otto") return samples::character_vrm(samples::Character::otto);
    return name == "heavy" ? samples::heavy_vrm() : samples::fixture_vrm();
}

}  // namespace

int main(int count, char** arguments) {
    apps::Program program("dh-samples", "Generates the sample avatars.");
    std::string name;
    std::string path;
    program.command()
        .verb("write", "Writes the generated files of the sample workspace",
              [&] { return apps::exit_status(samples::write_workspace(path)); })
        .option("DIR", path, "The workspace's folder")
        .required();
    program.command()
        .verb("vrm", "Writes one avatar as a VRM 1.0 file",
              [&] { return apps::exit_status(write_file(path, vrm_named(name))); })
        .choice("NAME", name, {"fennel", "juniper", "otto", "fixture", "heavy"}, "Which avatar")
        .required()
        .option("-o,--output", path, "The file to write")
        .required();
    return program.parse(count, arguments).value_or(2);
}
