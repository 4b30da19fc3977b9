#include "samples/surface.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace dh::samples {
namespace {

bool coincide(Vec3 first, Vec3 second) {
    return glm::distance(first, second) < 2e-6F;
}

void smooth_normals(Surface& surface) {
    const auto [columns, rows] = surface.cells;
    const std::uint32_t stride = columns + 1;
    std::vector<Vec3>& normals = surface.normals;
    const std::vector<Vec3>& points = surface.points;
    normals.assign(points.size(), Vec3(0));
    for (std::uint32_t cell = 0; cell < columns * rows; ++cell) {
        const auto corners = surface.corners(cell);
        const Vec3 area = glm::cross(points[corners[2]] - points[corners[0]], points[corners[3]] - points[corners[1]]);
        for (const std::uint32_t corner : corners) normals[corner] += glm::normalize(area);
    }
    const auto join = [&](std::uint32_t first, std::uint32_t second) {
        if (coincide(points[first], points[second])) normals[first] = normals[second] += normals[first];
    };
    for (std::uint32_t first = 0; first < points.size(); first += stride) {
        if (coincide(points[first], points[first + 1])) {
            Vec3 sum(0);
            for (std::uint32_t column = 0; column < stride; ++column) sum += normals[first + column];
            std::fill_n(normals.begin() + first, stride, sum);
        } else {
            join(first, first + columns);
        }
    }
    if (!coincide(points[0], points[1])) {
        for (std::uint32_t column = 0; column < stride; ++column) join(column, rows * stride + column);
    }
    for (Vec3& normal : normals) normal = glm::normalize(normal);
}

float power_length(Vec3 vector, float power) {
    if (power == 2) return glm::length(vector);
    const Vec3 size = glm::abs(vector);
    return std::pow(std::pow(size.x, power) + std::pow(size.y, power) + std::pow(size.z, power), 1 / power);
}

/// One row of a tube.
struct Hoop {
    Vec3 center{0};
    Vec3 along{0};
    Vec2 radii{0};
};

/// A cubic through the sections, paced by the distance between them so that uneven spacing makes no kinks.
std::vector<Hoop> loft(const std::vector<Section>& sections, std::uint32_t steps) {
    const std::size_t last = sections.size() - 1;
    const auto radii = [&](std::size_t index) { return Vec2(sections[index].width, sections[index].depth); };
    const auto slope = [&](std::size_t index) {
        const std::size_t before = index == 0 ? 0 : index - 1;
        const std::size_t after = std::min(index + 1, last);
        const float run = glm::distance(sections[before].center, sections[index].center) +
                          glm::distance(sections[index].center, sections[after].center);
        return std::pair((sections[after].center - sections[before].center) / run,
                         (radii(after) - radii(before)) / run);
    };
    std::vector<Hoop> hoops;
    for (std::size_t row = 0; row <= last * steps; ++row) {
        const std::size_t span = std::min(row / steps, last - 1);
        const float t = float(row - span * steps) / float(steps);
        const Vec3 from = sections[span].center;
        const Vec3 to = sections[span + 1].center;
        const float run = glm::distance(from, to);
        const auto cubic = [&](auto start, auto end, auto start_slope, auto end_slope) {
            return glm::mix(start, end, t * t * (3 - 2 * t)) +
                   (start_slope * (1 - t) - end_slope * t) * (run * t * (1 - t));
        };
        const auto [leaving, growth] = slope(span);
        const auto [arriving, end_growth] = slope(span + 1);
        const Vec3 along =
            (to - from) / run * (6 * t * (1 - t)) + leaving * ((1 - t) * (1 - 3 * t)) + arriving * (t * (3 * t - 2));
        hoops.push_back({cubic(from, to, leaving, arriving), glm::normalize(along),
                         glm::max(cubic(radii(span), radii(span + 1), growth, end_growth), Vec2(0))});
    }
    return hoops;
}

/// Closes the last hoop with a dome that bulges `bulge` radii along the tube.
void add_cap(std::vector<Hoop>& hoops, float bulge, std::uint32_t sides) {
    const Hoop end = hoops.back();
    if (end.radii.x < 1e-5F) return;
    const Vec3 reach = end.along * (bulge * std::min(end.radii.x, end.radii.y));
    // A shallow cap needs only a rim; a deep one is as round as the tube is.
    const std::uint32_t rows = std::abs(bulge) < 0.35F ? 2 : std::max(3U, sides / 4);
    for (std::uint32_t row = 1; row <= rows; ++row) {
        const Vec3 arc = heading(0, 90 * std::pow(float(row) / float(rows), rows == 2 ? 1.6F : 1));
        hoops.push_back({end.center + reach * arc.y, end.along, end.radii * arc.z});
    }
}

}  // namespace

std::array<std::uint32_t, 4> Surface::corners(std::uint32_t cell) const {
    const std::uint32_t first = cell + cell / cells.columns;
    return {first, first + 1, first + cells.columns + 2, first + cells.columns + 1};
}

Vec2 Surface::uv(std::uint32_t corner) const {
    const std::uint32_t row = corner / (cells.columns + 1);
    return Vec2(corner % (cells.columns + 1), row) / Vec2(cells.columns, cells.rows);
}

Spot Surface::at(Vec2 uv) const {
    const Vec2 size(cells.columns, cells.rows);
    const Vec2 cell = glm::min(glm::floor(uv * size), size - 1.0F);
    const Vec2 within = uv * size - cell;
    const auto around = corners(std::uint32_t(cell.y * size.x + cell.x));
    const auto between = [&](const std::vector<Vec3>& values) {
        return glm::mix(glm::mix(values[around[0]], values[around[1]], within.x),
                        glm::mix(values[around[3]], values[around[2]], within.x), within.y);
    };
    return {between(points), glm::normalize(between(normals)), uv};
}

Vec2 Surface::extent() const {
    const std::uint32_t stride = cells.columns + 1;
    std::vector<float> rows(cells.rows + 1);
    std::vector<float> columns(stride);
    for (std::uint32_t corner = 0; corner < points.size(); ++corner) {
        if (corner % stride != 0) rows[corner / stride] += glm::distance(points[corner], points[corner - 1]);
        if (corner >= stride) columns[corner % stride] += glm::distance(points[corner], points[corner - stride]);
    }
    return {std::ranges::max(rows), std::ranges::max(columns)};
}

std::vector<std::uint32_t> Surface::triangles() const {
    std::vector<std::uint32_t> indices;
    const auto facing = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        return glm::dot(glm::cross(points[b] - points[a], points[c] - points[a]), normals[a]);
    };
    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        if (coincide(points[a], points[b]) || coincide(points[b], points[c]) || coincide(points[c], points[a])) return;
        indices.insert(indices.end(), {a, b, c});
    };
    for (std::uint32_t cell = 0; cell < holes.size(); ++cell) {
        if (holes[cell]) continue;
        auto [a, b, c, d] = corners(cell);
        // A dented cell has one diagonal that would turn a triangle over.
        if (facing(a, b, c) < 0 || facing(a, c, d) < 0) std::tie(a, b, c, d) = std::tuple(b, c, d, a);
        add(a, b, c);
        add(a, c, d);
    }
    return indices;
}

Surface Surface::placed(Vec3 position, Vec3 degrees) const {
    const Quat turn = from_euler_degrees(degrees);
    Surface result = *this;
    for (Vec3& point : result.points) point = turn * point + position;
    for (Vec3& normal : result.normals) normal = turn * normal;
    return result;
}

Surface grid(Cells cells, const std::function<Vec3(Vec2)>& point) {
    Surface surface{.cells = cells, .holes = std::vector<bool>(cells.columns * cells.rows)};
    for (std::uint32_t corner = 0; corner < (cells.columns + 1) * (cells.rows + 1); ++corner) {
        surface.points.push_back(point(surface.uv(corner)));
    }
    smooth_normals(surface);
    return surface;
}

Vec3 heading(float azimuth, float elevation) {
    const Vec2 angles = Vec2(azimuth, elevation) * (pi / 180);
    return {std::sin(angles.x) * std::cos(angles.y), std::sin(angles.y), std::cos(angles.x) * std::cos(angles.y)};
}

Surface blob(Vec3 center, Vec3 radii, float squareness, Cells cells) {
    return grid(cells, [&](Vec2 uv) {
        const Vec3 direction = heading(360 * uv.x - 180, 180 * uv.y - 90);
        return center + radii * direction / power_length(direction, squareness);
    });
}

Surface ring(Vec2 radii, Vec2 thickness, Cells cells) {
    return grid(cells, [&](Vec2 uv) {
        const Vec3 outward = heading(360 * uv.x - 180, 0);
        const Vec3 section = heading(0, 360 * uv.y - 180);
        return outward * (Vec3(radii.x, 0, radii.y) + thickness.x * section.z) + Vec3(0, thickness.y * section.y, 0);
    });
}

Surface tube(const std::vector<Section>& sections, const TubeStyle& style) {
    std::vector<Hoop> hoops = loft(sections, style.steps);
    for (const float bulge : {style.cap, -style.cap}) {
        add_cap(hoops, bulge, style.sides);
        std::ranges::reverse(hoops);
    }
    const auto rows = std::uint32_t(hoops.size() - 1);
    return grid({style.sides, rows}, [&](Vec2 uv) {
        const Hoop& hoop = hoops[std::lround(uv.y * float(rows))];
        const Vec3 side =
            glm::normalize(glm::cross(style.around ? hoop.center - *style.around : style.front, hoop.along));
        const Vec2 offset = hoop.radii * Vec2(std::cos(2 * pi * uv.x), std::sin(2 * pi * uv.x));
        return hoop.center + side * offset.x + glm::cross(hoop.along, side) * offset.y;
    });
}

float ellipsoid(Vec3 point, Vec3 center, Vec3 radii, float squareness) {
    return (power_length((point - center) / radii, squareness) - 1) * std::min({radii.x, radii.y, radii.z});
}

float blend(float first, float second, float reach) {
    const float overlap = std::max(reach - std::abs(first - second), 0.0F) / reach;
    return std::min(first, second) - overlap * overlap * overlap * reach / 6;
}

Spot leave(const Field& solid, Vec3 from, Vec3 direction) {
    float inside = 0;
    for (int halving = 1; halving <= 20; ++halving) {
        const float further = inside + std::ldexp(1.0F, -halving);
        if (solid(from + direction * further) < 0) inside = further;
    }
    const Vec3 point = from + direction * inside;
    const auto change = [&](Vec3 axis) { return solid(point + axis * 0.002F) - solid(point - axis * 0.002F); };
    return {point, glm::normalize(Vec3(change({1, 0, 0}), change({0, 1, 0}), change({0, 0, 1})))};
}

}  // namespace dh::samples
