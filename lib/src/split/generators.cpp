#include "epitome/split/generators.hpp"

#include <algorithm>
#include <vector>

#include "epitome/core/error.hpp"
#include "epitome/core/random.hpp"

namespace epitome {

Matrix<float> gaussian_points(std::size_t rows, std::size_t columns, std::uint64_t seed) {
    Random random(derive_key(seed, "gaussian"));
    Matrix<float> points(rows, columns);
    std::ranges::generate(points.values(), [&] { return static_cast<float>(random.normal()); });
    return points;
}

Matrix<float> uniform_points(std::size_t rows, std::size_t columns, std::uint64_t seed) {
    Random random(derive_key(seed, "uniform"));
    Matrix<float> points(rows, columns);
    std::ranges::generate(points.values(), [&] { return static_cast<float>(random.uniform()); });
    return points;
}

Matrix<float> mixture_points(std::size_t rows, std::size_t columns, std::size_t clusters,
                             std::uint64_t seed) {
    if (clusters == 0) {
        throw InputError("a mixture needs at least one cluster");
    }
    Random random(derive_key(seed, "mixture"));
    auto const centres = gaussian_points(clusters, columns, random.bits());
    std::vector<float> widths(clusters);
    std::vector<double> shares_so_far(clusters);
    double total = 0;
    for (std::size_t cluster = 0; cluster < clusters; ++cluster) {
        widths[cluster] = static_cast<float>(0.25 + random.uniform());
        shares_so_far[cluster] = total += 1 / static_cast<double>(cluster + 1);
    }

    auto points = gaussian_points(rows, columns, random.bits());
    for (std::size_t row = 0; row < rows; ++row) {
        auto const cluster = std::ranges::lower_bound(shares_so_far, total * random.uniform()) -
                             shares_so_far.begin();
        for (std::size_t column = 0; column < columns; ++column) {
            points(row, column) =
                3 * centres(cluster, column) + widths[cluster] * points(row, column);
        }
    }
    return points;
}

}  // namespace epitome
