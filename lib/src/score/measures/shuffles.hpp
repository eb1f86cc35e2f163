/// The random splits that a given split is compared with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/split/labels.hpp"

namespace epitome::detail {

/// Deals the pieces of a split anew, so that each part keeps its number of pieces. A piece is the
/// rows of one group in one part, or a single row if there are no groups.
class Shuffler {
public:
    /// `groups` is empty, or has a code for each label.
    Shuffler(LabelsView labels, std::span<std::int32_t const> groups);

    [[nodiscard]] std::size_t pieces() const { return sorted_parts_.size(); }

    /// Each row's piece, from 0. Empty without groups.
    [[nodiscard]] std::span<std::int32_t const> piece_of_row() const { return piece_of_row_; }

    /// How many pieces each part has.
    [[nodiscard]] std::vector<std::size_t> pieces_by_part() const;

    [[nodiscard]] Labels draw(Random& random) const;

private:
    std::vector<std::int32_t> piece_of_row_;
    Labels sorted_parts_;
};

/// The rows of each part. The labels count from 0.
[[nodiscard]] std::vector<std::size_t> sizes_of(LabelsView labels);

}  // namespace epitome::detail
