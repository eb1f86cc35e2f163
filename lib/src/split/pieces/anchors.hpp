/// What decides a row's region. The rows of a group have one anchor, and so one region.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/point_block.hpp"

namespace epitome::detail {

struct Anchor {
    std::span<float const> position;  ///< The row, or the mean of its group.
    std::uint32_t tie = 0;            ///< Orders equal positions, as good as at random.
};

class Anchors {
public:
    /// Of some of a table's rows, in the table's order, among which groups are whole. `groups` is
    /// empty or has dense codes. `numbers` has the rows' numbers in the table. The
    /// result refers to all three.
    Anchors(Points points, std::span<std::int32_t const> groups, std::span<Row const> numbers);

    [[nodiscard]] Anchor operator[](std::size_t row) const;

private:
    Points points_;
    std::span<std::int32_t const> groups_;
    std::span<Row const> numbers_;
    Matrix<float> means_;
    std::vector<Row> first_rows_;
};

}  // namespace epitome::detail
