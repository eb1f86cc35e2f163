#include "split/pieces/anchors.hpp"

#include <algorithm>
#include <functional>

#include "epitome/core/random.hpp"

namespace epitome::detail {

Anchors::Anchors(Points points, std::span<std::int32_t const> groups, std::span<Row const> numbers)
    : points_(points), groups_(groups), numbers_(numbers) {
    if (groups.empty()) {
        return;
    }
    std::size_t const count = std::ranges::max(groups) + 1;
    Matrix<double> sums(count, points.columns());
    std::vector<Row> sizes(count);
    first_rows_.resize(count);
    for (Row row = 0; row < groups.size(); ++row) {
        auto const sum = sums.row(groups[row]);
        std::ranges::transform(sum, points.row(row), sum.begin(), std::plus());
        if (sizes[groups[row]]++ == 0) {
            first_rows_[groups[row]] = row;
        }
    }
    means_ = Matrix<float>(count, points.columns());
    for (std::size_t group = 0; group < count; ++group) {
        std::ranges::transform(sums.row(group), means_.row(group).begin(),
                               [&](double sum) { return static_cast<float>(sum / sizes[group]); });
    }
}

Anchor Anchors::operator[](std::size_t row) const {
    std::size_t const first = groups_.empty() ? row : first_rows_[groups_[row]];
    // Where a region may be any rows, it takes them in short runs, which are far quicker to move.
    constexpr Row run = 64;
    auto const tie = mix_bits(golden_gamma + (points_.columns() > 0 || !groups_.empty()
                                                  ? numbers_[first]
                                                  : numbers_[first] / run));
    return {groups_.empty() ? points_.row(row) : means_.row(groups_[row]),
            static_cast<std::uint32_t>(tie)};
}

}  // namespace epitome::detail
