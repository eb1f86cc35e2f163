#include "split/regions/anchors.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "epitome/core/random.hpp"

namespace epitome::detail {

void GroupSizes::merge(GroupSizes const& other) {
    count += other.count;
    largest = std::max(largest, other.largest);
    divisor = std::gcd(divisor, other.divisor);
}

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
        sizes_.merge({1, sizes[group], sizes[group]});
    }
}

Anchor Anchors::operator[](std::size_t row) const {
    std::size_t const first = groups_.empty() ? row : first_rows_[groups_[row]];
    auto const tie = mix_bits(golden_gamma + (numbers_.empty() ? first : numbers_[first]));
    return {groups_.empty() ? points_.row(row) : means_.row(groups_[row]),
            static_cast<std::uint32_t>(tie)};
}

std::vector<std::int32_t> codes_by_appearance(std::span<std::uint64_t const> keys) {
    // A table with linear probing holds the first row of each key.
    constexpr std::int32_t vacant = -1;
    std::vector<std::int32_t> slots(std::bit_ceil(2 * keys.size() + 1), vacant);
    std::vector<std::int32_t> codes(keys.size());
    std::int32_t next = 0;
    for (std::size_t row = 0; row < keys.size(); ++row) {
        auto slot = mix_bits(keys[row]) & (slots.size() - 1);
        while (slots[slot] != vacant && keys[slots[slot]] != keys[row]) {
            slot = (slot + 1) & (slots.size() - 1);
        }
        codes[row] = slots[slot] == vacant ? next++ : codes[slots[slot]];
        slots[slot] = slots[slot] == vacant ? static_cast<std::int32_t>(row) : slots[slot];
    }
    return codes;
}

}  // namespace epitome::detail
