/// The indicators of many levels, which are never written out.
///
/// Where indicators make up most of a distance, the energy is nearly the sum of the squared gaps in
/// their means. That is the energy under the squared distance, which is sparse: two rows gain only
/// by the levels that they share. So it is added to a block's matrix, and carried on exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/padded_matrix.hpp"
#include "split/constraints/method.hpp"
#include "split/constraints/units.hpp"

namespace epitome::detail {

/// The number of the level that a cell of a `LevelColumn` holds.
[[nodiscard]] std::size_t level_in(float cell);

class Levels {
public:
    struct Share {
        std::uint32_t level = 0;
        float share = 0;
    };

    /// Refers to the task's points and to the units.
    Levels(SplitTask const& task, Units const& units);

    /// Of all columns together.
    [[nodiscard]] std::size_t count() const { return weights_.size(); }
    [[nodiscard]] double weight(std::size_t level) const { return weights_[level]; }
    [[nodiscard]] double share_of_table(std::size_t level) const { return shares_[level]; }

    /// Fills `shares` with the levels of the unit's rows, in rising order.
    void list(Unit unit, std::vector<Share>& shares) const;

    /// Adds the weighted squared distances between the members' mean indicators.
    void add_distances(std::span<Unit const> members, PaddedMatrix& distances) const;

private:
    Points points_;
    std::span<LevelColumn const> columns_;
    Units const& units_;
    std::vector<std::size_t> firsts_;  ///< Of each column's levels.
    std::vector<double> shares_;
    std::vector<double> weights_;
};

}  // namespace epitome::detail
