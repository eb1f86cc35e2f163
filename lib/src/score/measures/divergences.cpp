#include "score/measures/divergences.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace epitome::detail {
namespace {

/// The integrals that each slot keeps.
enum Integral {
    of_one,
    of_p,
    of_q,
    of_kl,
    of_jensen_shannon,
    of_renyi,
    of_root,
    of_hmp,
    integrals
};

void add_terms(double p, double q, double volume, std::span<double> sums) {
    double const middle = (p + q) / 2;
    sums[of_one] += volume;
    sums[of_p] += volume * p;
    sums[of_q] += volume * q;
    sums[of_kl] += volume * p * std::log(p / q);
    sums[of_jensen_shannon] += volume * (p * std::log(p / middle) + q * std::log(q / middle));
    sums[of_renyi] += volume * p * p / q;
    sums[of_root] += volume * std::sqrt(p * q);
    sums[of_hmp] += volume * (p - q) * (p - q) / (p * q);
}

/// Scales p and q to a mass of 1 each, so that the divergence cannot be negative.
double divergence_of(std::span<double const> sums, Divergence which) {
    double const p = sums[of_p];
    double const q = sums[of_q];
    switch (which) {
        case Divergence::kl:
            return sums[of_kl] / p - std::log(p / q);
        case Divergence::jensen_shannon:
            return sums[of_jensen_shannon] / (p + q);
        case Divergence::renyi:
            return std::log(sums[of_renyi] * q / (p * p));
        case Divergence::bhattacharyya:
            return -std::log(sums[of_root] / std::sqrt(p * q));
        case Divergence::hmp:
            break;
    }
    return sums[of_hmp] / sums[of_one];
}

}  // namespace

double kernel_bandwidth(Points points) {
    auto const variances = column_moments(points).variances;
    auto const dimension =
        static_cast<double>(std::ranges::count_if(variances, [](double v) { return v > 0; }));
    if (dimension == 0) {
        return 1;
    }
    double const variance = std::accumulate(variances.begin(), variances.end(), 0.0) / dimension;
    // Between two Gaussian rows, the kernel's mean is (1 + 2·variance/bandwidth²)^(−dimension/2).
    double const log_mean_kernel =
        -std::min(dimension / (dimension + 4), 0.5) * std::log(static_cast<double>(points.rows()));
    return std::sqrt(2 * variance / std::expm1(-2 * log_mean_kernel / dimension));
}

QuerySums density_sums(Splits const& splits, MergedRows const& merged) {
    auto const rows = static_cast<double>(splits.rows());
    auto const add = [&](Query const& query, std::span<double> sums) {
        double const total = sum_over_parts(splits, query.folded, query.lane);
        double const volume = query.weight / ((total + 1) / rows);
        for (std::size_t slot = 0; slot < splits.slots(); ++slot) {
            double const own = query.folded(slot, query.lane);
            double const size = splits.size_of_slot(slot);
            add_terms(own / size + 1 / rows, (total - own) / (rows - size) + 1 / rows, volume,
                      sums.subspan(slot * integrals, integrals));
        }
    };
    Fold const fold{Fold::sum_of_gaussians, kernel_bandwidth(splits.points)};
    return sum_over_queries(splits, merged, fold, splits.slots() * integrals, add);
}

Figures divergence(Splits const& splits, QuerySums const& sums, Divergence which) {
    return combine_batches(sums.batches, sums.sample, [&](std::span<double const> total) {
        std::vector<double> by_slot(splits.slots());
        for (std::size_t slot = 0; slot < by_slot.size(); ++slot) {
            by_slot[slot] =
                std::max(0.0, divergence_of(total.subspan(slot * integrals, integrals), which));
        }
        return worst_parts(splits, by_slot);
    });
}

}  // namespace epitome::detail
