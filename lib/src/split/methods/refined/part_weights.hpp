/// How much each part's energy counts in the objective.
///
/// A part's energy is first divided by that of a random part of its size. A split is judged by its
/// worst part, so parts that do worse than the others then count for more.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/split/labels.hpp"

namespace epitome::detail {

class PartWeights {
public:
    /// Unless it `favours_worst_part`, no part gets any emphasis.
    PartWeights(std::span<std::size_t const> sizes, bool favours_worst_part);

    /// The weights without any emphasis. Other threads may call the other members meanwhile.
    [[nodiscard]] std::vector<float> neutral(LabelsView parts) const;

    /// `pending` is the energy that the current block adds to each of `parts`.
    [[nodiscard]] std::vector<float> adapt(LabelsView parts, std::span<double const> pending);
    /// The scaled energy of the worst part, or else the sum over the parts.
    [[nodiscard]] double objective(LabelsView parts, std::span<double const> pending) const;
    void settle(LabelsView parts, std::span<double const> pending);

private:
    [[nodiscard]] std::vector<double> ratios(LabelsView parts,
                                             std::span<double const> pending) const;

    bool favours_worst_part_;
    std::vector<double> scales_;
    std::vector<double> energies_;
    std::vector<double> emphases_;
};

}  // namespace epitome::detail
