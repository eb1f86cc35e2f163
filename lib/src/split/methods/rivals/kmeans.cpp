#include "split/methods/rivals/kmeans.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/distances.hpp"
#include "geometry/nearest_centres.hpp"

namespace epitome::detail {
namespace {

/// Draws each centre with odds in proportion to the squared distance to those before it.
Matrix<float> spread_centres(Points points, std::size_t clusters, Random random,
                             Execution const& execution) {
    PointBlock const block(points);
    AlignedVector<float> to_newest(block.padded_size());
    std::vector<float> to_nearest(points.rows(), std::numeric_limits<float>::infinity());
    std::vector<double> odds_so_far(points.rows());
    std::vector<Row> chosen = {static_cast<Row>(random.below(points.rows()))};
    while (chosen.size() < clusters) {
        squared_distances(slice(points, chosen.back(), 1), block, to_newest);
        double total = 0;
        for (std::size_t row = 0; row < points.rows(); ++row) {
            to_nearest[row] = std::min(to_nearest[row], to_newest[row]);
            odds_so_far[row] = total += to_nearest[row];
        }
        auto const drawn = std::ranges::lower_bound(odds_so_far, total * random.uniform());
        chosen.push_back(static_cast<Row>(drawn - odds_so_far.begin()));
        report_progress(execution,
                        static_cast<double>(chosen.size()) / static_cast<double>(clusters));
    }
    return gather(points, chosen);
}

void move_centres_to_means(Points points, Clustering& clustering) {
    Matrix<double> sums(clustering.centres.rows(), points.columns());
    std::vector<double> counts(sums.rows());
    for (std::size_t row = 0; row < points.rows(); ++row) {
        auto const cluster = clustering.cluster_of_row[row];
        std::ranges::transform(sums.row(cluster), points.row(row), sums.row(cluster).begin(),
                               std::plus{});
        ++counts[cluster];
    }
    for (std::size_t cluster = 0; cluster < sums.rows(); ++cluster) {
        if (counts[cluster] > 0) {
            std::ranges::transform(
                sums.row(cluster), clustering.centres.row(cluster).begin(),
                [&](double sum) { return static_cast<float>(sum / counts[cluster]); });
        }
    }
}

}  // namespace

Clustering kmeans(Points points, std::size_t clusters, std::uint64_t seed,
                  Execution const& execution) {
    constexpr int max_rounds = 25;
    auto const stage = [&](int step) {
        return stage_of(execution, step / (max_rounds + 2.0), (step + 1) / (max_rounds + 2.0));
    };
    Clustering clustering;
    clustering.centres =
        spread_centres(points, clusters, Random(derive_key(seed, "centres")), stage(0));
    clustering.cluster_of_row = nearest_centres(points, clustering.centres, stage(1));
    for (int round = 0; round < max_rounds; ++round) {
        move_centres_to_means(points, clustering);
        auto nearest = nearest_centres(points, clustering.centres, stage(round + 2));
        if (nearest == clustering.cluster_of_row) {
            break;
        }
        clustering.cluster_of_row = std::move(nearest);
    }
    return clustering;
}

}  // namespace epitome::detail
