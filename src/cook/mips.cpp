#include "cook/mips.h"

#include <algorithm>
#include <cmath>

#include "base/jobs.h"
#include "base/math.h"

namespace dh::cook {
namespace {

class SrgbTables {
public:
    SrgbTables() {
        std::size_t step = 0;
        for (std::size_t code = 0; code < linear_.size(); ++code) {
            linear_[code] = srgb_to_linear(static_cast<float>(code) / 255);
            const float next_code = srgb_to_linear((static_cast<float>(code) + 0.5F) / 255);
            for (; step <= steps && (code == 255 || step < next_code * steps); ++step) codes_[step] = code;
        }
    }

    [[nodiscard]] float linear(std::uint8_t code) const { return linear_[code]; }
    [[nodiscard]] std::uint8_t code(float linear) const { return codes_[std::lrintf(std::min(linear, 1.0F) * steps)]; }

private:
    /// Enough to tell the darkest codes apart.
    static constexpr std::size_t steps = 16384;
    std::array<float, 256> linear_{};
    std::array<std::uint8_t, steps + 1> codes_{};
};

/// The pixels, along one side, that a pixel of the next level covers. On an odd side it covers parts of three.
struct Taps {
    std::size_t first = 0;
    std::size_t count = 1;
    std::array<float, 3> weights{1};
};

Taps taps_of(std::size_t index, std::size_t side) {
    if (side == 1) return {};
    if (side % 2 == 0) return {2 * index, 2, {0.5F, 0.5F}};
    const std::size_t half = side / 2;
    const float share = 1 / static_cast<float>(side);
    return {2 * index, 3, {(half - index) * share, half * share, (index + 1) * share}};
}

template <MipFilter Filter>
Pixel average(const Pixel* first, std::size_t stride, const Taps& across, const Taps& down, const SrgbTables& srgb) {
    constexpr bool is_color = Filter == MipFilter::srgb_color || Filter == MipFilter::linear_color;
    Vec4 sum(0);
    float total = 0;
    for (std::size_t y = 0; y < down.count; ++y) {
        for (std::size_t x = 0; x < across.count; ++x) {
            const Pixel& pixel = first[y * stride + x];
            const float weight = across.weights[x] * down.weights[y];
            // Never quite zero, so that a clear area keeps its color for filtering to blend toward.
            const float color_weight = is_color ? weight * (pixel[3] + 0.01F) : weight;
            const Vec3 color = Filter == MipFilter::srgb_color
                                   ? Vec3(srgb.linear(pixel[0]), srgb.linear(pixel[1]), srgb.linear(pixel[2]))
                                   : Vec3(pixel[0], pixel[1], pixel[2]);
            sum += Vec4(color * color_weight, pixel[3] * weight);
            total += color_weight;
        }
    }
    Vec3 color = Vec3(sum) / total;
    if (Filter == MipFilter::normal) {
        const Vec3 normal = color - 127.5F;
        color = (glm::dot(normal, normal) > 1 ? glm::normalize(normal) : Vec3(0, 0, 1)) * 127.5F + 127.5F;
    }
    const auto rounded = [](float value) { return static_cast<std::uint8_t>(std::lrintf(std::min(value, 255.0F))); };
    if (Filter == MipFilter::srgb_color) {
        return {srgb.code(color.r), srgb.code(color.g), srgb.code(color.b), rounded(sum.a)};
    }
    return {rounded(color.r), rounded(color.g), rounded(color.b), rounded(sum.a)};
}

template <MipFilter Filter>
void halve_row(const Image& image, std::size_t y, std::span<Pixel> out) {
    static const SrgbTables srgb;
    const std::size_t stride = image.width;
    const Taps down = taps_of(y, image.height);
    const Pixel* row = &image.pixels()[down.first * stride];
    if (down.count != 2 || stride % 2 != 0) {
        for (std::size_t x = 0; x < out.size(); ++x) {
            const Taps across = taps_of(x, stride);
            out[x] = average<Filter>(row + across.first, stride, across, down, srgb);
        }
        return;
    }
    constexpr Taps pair{0, 2, {0.5F, 0.5F}};
    const auto bits = [](const Pixel& pixel) { return std::bit_cast<std::uint32_t>(pixel); };
    for (std::size_t x = 0; x < out.size(); ++x) {
        const Pixel* first = row + 2 * x;
        const std::uint32_t corner = bits(first[0]);
        const bool flat =
            corner == bits(first[1]) && corner == bits(first[stride]) && corner == bits(first[stride + 1]);
        out[x] = flat ? *first : average<Filter>(first, stride, pair, pair, srgb);
    }
}

}  // namespace

Image next_mip(const Image& image, MipFilter filter) {
    constexpr std::size_t rows_a_job = 32;
    constexpr std::array row_filters{halve_row<MipFilter::srgb_color>, halve_row<MipFilter::linear_color>,
                                     halve_row<MipFilter::normal>, halve_row<MipFilter::data>};
    Image half(std::max(image.width / 2, 1U), std::max(image.height / 2, 1U));
    parallel_for((half.height + rows_a_job - 1) / rows_a_job, [&](std::size_t job) {
        for (std::size_t y = job * rows_a_job; y < std::min<std::size_t>((job + 1) * rows_a_job, half.height); ++y) {
            row_filters[std::to_underlying(filter)](image, y, half.pixels().subspan(y * half.width, half.width));
        }
    });
    return half;
}

}  // namespace dh::cook
