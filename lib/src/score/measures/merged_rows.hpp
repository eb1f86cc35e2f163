#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/point_block.hpp"
#include "score/measures/splits.hpp"

namespace epitome::detail {

/// How many copies of a point a slot holds.
struct SlotCopies {
    std::uint32_t slot;
    std::uint32_t copies;
};

/// The distinct rows of a table, called points, and the slots that hold each.
/// The points are in the order of their hashes, whatever the order of the rows.
class MergedRows {
public:
    explicit MergedRows(Splits const& splits);

    [[nodiscard]] std::size_t size() const { return points_.rows(); }
    [[nodiscard]] Points points() const { return points_; }
    [[nodiscard]] std::uint32_t copies(std::size_t point) const { return copies_[point]; }

    /// In the order of the slots.
    [[nodiscard]] std::span<SlotCopies const> tallies(std::size_t point) const {
        return std::span(tallies_).subspan(starts_[point], starts_[point + 1] - starts_[point]);
    }

private:
    void tally(Splits const& splits, std::span<Row const> copies);

    Matrix<float> points_;
    std::vector<std::uint32_t> copies_;
    std::vector<std::size_t> starts_ = {0};
    std::vector<SlotCopies> tallies_;
};

}  // namespace epitome::detail
