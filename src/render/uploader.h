#pragma once

#include <chrono>
#include <deque>
#include <unordered_map>

#include "render/gpu_object.h"

namespace dh::render {

/// Takes objects to the GPU a small step at a time. It owns none of them: whoever means to draw one keeps it, and an
/// object, mesh or texture that several want is there once.
class Uploader {
public:
    /// Touches no GPU; the object is resident after enough of `upload`.
    [[nodiscard]] std::shared_ptr<const GpuObject> request(const std::shared_ptr<const asset::Object>& object);

    /// Works, smallest object first, until `budget` is spent. Takes at least one step, so any budget gets there.
    void upload(std::chrono::nanoseconds budget);
    void upload_all();
    [[nodiscard]] bool idle() const { return queue_.empty(); }

private:
    template <class Source, class OnGpu>
    using Shared = std::unordered_map<const Source*, std::weak_ptr<OnGpu>>;

    struct Job {
        std::weak_ptr<GpuObject> object;
        /// Of its meshes and textures, which it keeps alive.
        std::vector<UploadSteps*> parts;
        /// How many steps it had to take when it was asked for.
        std::size_t size = 0;
    };

    void step();

    Shared<asset::Object, GpuObject> objects_;
    Shared<asset::Mesh, GpuMesh> meshes_;
    Shared<asset::Texture, GpuTexture> textures_;
    std::deque<Job> queue_;
};

}  // namespace dh::render
