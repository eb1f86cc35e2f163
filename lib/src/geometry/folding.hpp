/// Narrows rows of many columns, and keeps their distances roughly.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "epitome/core/random.hpp"

namespace epitome::detail {

/// Several columns go to each sum, with signs that are as good as random. A row that is narrow
/// enough stays as it is.
class Folding {
public:
    Folding(std::size_t columns, std::size_t most_sums)
        : signs_(columns, 1), width_(std::min(columns, most_sums)) {
        for (std::size_t column = width_; column < columns; ++column) {
            signs_[column] = mix_bits(column) % 2 == 1 ? -1 : 1;
        }
    }

    [[nodiscard]] std::size_t width() const { return width_; }

    /// Sets the first `width()` sums, from `value_of` each column.
    template <class ValueOf>
    void fold(std::span<float> sums, ValueOf const& value_of) const {
        for (std::size_t i = 0; i < width_; ++i) {
            sums[i] = value_of(i);
        }
        for (std::size_t first = width_; first < signs_.size(); first += width_) {
            for (std::size_t i = 0; i < std::min(width_, signs_.size() - first); ++i) {
                sums[i] += signs_[first + i] * value_of(first + i);
            }
        }
    }

private:
    std::vector<float> signs_;
    std::size_t width_;
};

}  // namespace epitome::detail
