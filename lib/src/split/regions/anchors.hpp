/// What decides a row's region. The rows of a group have one anchor, and so one region.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/point_block.hpp"

namespace epitome::detail {

/// The sizes of a table's groups, in brief.
struct GroupSizes {
    std::size_t count = 0;  ///< 0 if the table has no groups.
    std::size_t largest = 0;
    std::size_t divisor = 0;  ///< The greatest that all sizes have.

    void merge(GroupSizes const& other);
};

struct Anchor {
    std::span<float const> position;  ///< The row, or the mean of its group.
    std::uint32_t tie = 0;            ///< Orders equal positions, as good as at random.
};

class Anchors {
public:
    /// Of some of a table's rows, in the table's order, among which groups are whole. `groups` is
    /// empty or has dense codes. `numbers` has the rows' numbers in the table, or is empty if these
    /// are all its rows. The result refers to all three.
    Anchors(Points points, std::span<std::int32_t const> groups, std::span<Row const> numbers);

    [[nodiscard]] Anchor operator[](std::size_t row) const;
    [[nodiscard]] GroupSizes const& group_sizes() const { return sizes_; }

private:
    Points points_;
    std::span<std::int32_t const> groups_;
    std::span<Row const> numbers_;
    Matrix<float> means_;
    std::vector<Row> first_rows_;
    GroupSizes sizes_;
};

/// Codes from 0, in the order in which the keys first appear.
[[nodiscard]] std::vector<std::int32_t> codes_by_appearance(std::span<std::uint64_t const> keys);

}  // namespace epitome::detail
