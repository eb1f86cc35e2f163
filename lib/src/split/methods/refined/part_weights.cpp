#include "split/methods/refined/part_weights.hpp"

#include <algorithm>
#include <numeric>

namespace epitome::detail {

PartWeights::PartWeights(std::span<std::size_t const> sizes, bool favours_worst_part)
    : favours_worst_part_(favours_worst_part), energies_(sizes.size()), emphases_(sizes.size(), 1) {
    auto const rows = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    for (std::size_t const size : sizes) {
        scales_.push_back(rows / static_cast<double>(size) / (rows - static_cast<double>(size)));
    }
}

std::vector<float> PartWeights::neutral(LabelsView parts) const {
    std::vector<float> weights(parts.size());
    std::ranges::transform(parts, weights.begin(),
                           [&](Part part) { return static_cast<float>(scales_[part]); });
    return weights;
}

std::vector<double> PartWeights::ratios(LabelsView parts, std::span<double const> pending) const {
    std::vector<double> ratios(parts.size());
    std::ranges::transform(parts, pending, ratios.begin(), [&](Part part, double energy) {
        return scales_[part] * (energies_[part] + energy);
    });
    return ratios;
}

// A part's emphasis grows while its energy is above the mean, and shrinks while it is below. It
// also decays towards 1, so that it does not overshoot.
std::vector<float> PartWeights::adapt(LabelsView parts, std::span<double const> pending) {
    constexpr double gain = 2;
    constexpr double leak = 0.05;
    constexpr double most = 4;
    constexpr double longest_step = 0.25;
    auto const now = ratios(parts, pending);
    double const mean =
        std::accumulate(now.begin(), now.end(), 0.0) / static_cast<double>(now.size());
    auto weights = neutral(parts);
    for (std::size_t j = 0; j < parts.size() && mean > 0 && favours_worst_part_; ++j) {
        double& emphasis = emphases_[parts[j]];
        emphasis *= 1 + std::clamp(gain * (now[j] / mean - 1), -longest_step, longest_step);
        emphasis = std::clamp(emphasis + leak * (1 - emphasis), 1 / most, most);
        weights[j] *= static_cast<float>(emphasis);
    }
    return weights;
}

double PartWeights::objective(LabelsView parts, std::span<double const> pending) const {
    auto const now = ratios(parts, pending);
    return favours_worst_part_ ? std::ranges::max(now)
                               : std::accumulate(now.begin(), now.end(), 0.0);
}

void PartWeights::settle(LabelsView parts, std::span<double const> pending) {
    for (std::size_t j = 0; j < parts.size(); ++j) {
        energies_[parts[j]] += pending[j];
    }
}

}  // namespace epitome::detail
