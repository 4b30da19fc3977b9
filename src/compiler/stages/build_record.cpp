#include "compiler/stages/build_record.h"

#include "base/json_reader.h"
#include "compiler/stages/cache.h"

namespace dh::compiler {
namespace {

// The file is its body, then this seal, which another revision's file fails as surely as a damaged one.
Hash seal_of(ByteView body) {
    return start_key("record").add(body).finish();
}

}  // namespace

BuildRecord BuildRecord::read(const fs::path& path) {
    const Bytes bytes = read_file(path).value_or(Bytes());
    if (bytes.size() < sizeof(Hash)) return {};
    const ByteView body = ByteView(bytes).first(bytes.size() - sizeof(Hash));
    if (ByteReader(ByteView(bytes).last(sizeof(Hash))).get<Hash>() != seal_of(body)) return {};

    ByteReader reader(body);
    BuildRecord record{reader.get<Hash>(), reader.get<FileStamp>()};
    for (auto left = reader.get<std::uint64_t>(); left > 0 && reader.ok(); --left) {
        Input& input = record.inputs[std::string(reader.get_text())];
        input = {reader.get<FileStamp>(), reader.get<Hash>(), reader.get<std::uint8_t>() != 0};
    }
    for (auto left = reader.get<std::uint64_t>(); left > 0 && reader.ok(); --left) {
        record.borrowed.push_back({std::string(reader.get_text()), reader.get<FileStamp>()});
    }
    const Result<Json> remarks = parse_json(reader.get_text());
    if (!remarks) return {};
    record.remarks = diagnostics_from_json(*remarks);
    return record;
}

Result<> BuildRecord::write(const fs::path& path) const {
    ByteWriter writer;
    writer.put(state);
    writer.put(output);
    writer.put(std::uint64_t{inputs.size()});
    for (const auto& [name, input] : inputs) {
        writer.put_text(name);
        writer.put(input.stamp);
        writer.put(input.hash);
        writer.put(input.verbatim);
    }
    writer.put(std::uint64_t{borrowed.size()});
    for (const DiskFile& file : borrowed) {
        writer.put_text(file.name);
        writer.put(file.settled ? file.stamp : FileStamp());
    }
    writer.put_text(diagnostics_to_json(remarks).compact());
    Bytes bytes = writer.take();
    bytes.append(seal_of(bytes).bytes);
    return write_file(path, bytes, {.durable = false});
}

const BuildRecord::Input* BuildRecord::unchanged(const DiskFile& file) const {
    const auto found = inputs.find(file.name);
    return found != inputs.end() && found->second.stamp == file.stamp ? &found->second : nullptr;
}

}  // namespace dh::compiler
