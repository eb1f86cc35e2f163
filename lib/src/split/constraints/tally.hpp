#pragma once

#include <cstddef>
#include <vector>

#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// Labels of units of several rows, and by how many rows they exceed each quota.
class Tally {
public:
    Tally(Problem const& problem, Labels labels);

    [[nodiscard]] Labels const& labels() const { return labels_; }
    [[nodiscard]] bool is_empty(Part part) const { return members_[part] == 0; }
    [[nodiscard]] bool is_alone(Unit unit) const { return members_[labels_[unit]] == 1; }

    /// The weighted sum of the squared excesses, which packing.hpp defines.
    [[nodiscard]] double count_error() const;

    /// Whether the unit's part has too many rows, in all or of one of the unit's strata.
    [[nodiscard]] bool is_surplus(Unit unit) const;

    /// Half the change of the count error if the unit moves, without its `overlap` with itself.
    [[nodiscard]] double slope(Unit unit, Part to) const;

    void move(Unit unit, Part to);
    void swap_parts(Unit a, Unit b);

private:
    void count(Unit unit, double sign);

    Problem const* problem_;
    Labels labels_;
    Matrix<double> excess_;
    std::vector<double> total_excess_;
    std::vector<double> weights_;
    std::vector<std::size_t> members_;
};

}  // namespace epitome::detail
