#include "split/pieces/regions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "epitome/core/random.hpp"
#include "split/constraints/random_rounding.hpp"
#include "split/constraints/sizes.hpp"

namespace epitome::detail {
namespace {

float height_along(std::span<float const> direction, std::span<float const> position) {
    return std::inner_product(direction.begin(), direction.end(), position.begin(), 0.0F);
}

/// Roughly the direction in which the members spread most, by power iteration. Each member counts
/// by its side alone, so that a few outliers do not turn it.
std::vector<float> widest_direction(Points positions, std::span<std::size_t const> members) {
    constexpr std::size_t most_members = 1024;
    constexpr int rounds = 8;
    std::vector<Row> rows(std::min(members.size(), most_members));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = static_cast<Row>(members[i * members.size() / rows.size()]);
    }
    std::vector<float> direction(positions.columns());
    if (rows.empty()) {
        return direction;
    }
    auto centred = gather(positions, rows);
    auto const mean = mean_point(centred);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::ranges::transform(centred.row(i), mean, centred.row(i).begin(), std::minus());
    }
    std::ranges::generate(direction, [random = Random(members.size())]() mutable {
        return static_cast<float>(random.uniform() - 0.5);
    });
    for (int round = 0; round < rounds; ++round) {
        std::vector<double> sum(direction.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            double const side = height_along(direction, centred.row(i)) < 0 ? -1 : 1;
            std::ranges::transform(sum, centred.row(i), sum.begin(),
                                   [&](double total, float x) { return total + side * x; });
        }
        double const length =
            std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0));
        std::ranges::transform(sum, direction.begin(), [&](double x) {
            return length > 0 ? static_cast<float>(x / length) : 0;
        });
    }
    return direction;
}

std::vector<std::size_t> first_numbers(std::size_t count) {
    std::vector<std::size_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

}  // namespace

std::size_t region_rows(std::size_t columns) {
    constexpr std::size_t most_cells = 1 << 22;
    return std::clamp<std::size_t>(most_cells / std::bit_ceil(columns), 1 << 14, 1 << 16);
}

bool RegionSample::takes(std::size_t row, std::size_t columns) {
    // One row of each run, at a place that follows no period of the table.
    constexpr std::size_t per_region = 256;
    std::size_t const last = region_rows(columns) / per_region - 1;
    return (row & last) == (mix_bits(golden_gamma + (row | last)) & last);
}

void RegionSample::add(Row row, Anchor anchor, std::int32_t stratum) {
    positions.insert(positions.end(), anchor.position.begin(), anchor.position.end());
    ties.push_back(anchor.tie);
    strata.push_back(stratum);
    rows.push_back(row);
}

void RegionSample::merge(RegionSample const& other) {
    positions.insert(positions.end(), other.positions.begin(), other.positions.end());
    ties.insert(ties.end(), other.ties.begin(), other.ties.end());
    strata.insert(strata.end(), other.strata.begin(), other.strata.end());
    rows.insert(rows.end(), other.rows.begin(), other.rows.end());
}

Regions::Regions(RegionSample const& sample, std::size_t columns, std::size_t most_rows,
                 std::span<std::size_t const> stratum_rows)
    : columns_(columns) {
    bundle(stratum_rows, most_rows);
    planes_.resize(count());
    std::vector<std::vector<std::size_t>> members(bundles_.size());
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
        members[bundles_.size() == 1 ? 0 : bundle_of_stratum_[sample.strata[i]]].push_back(i);
    }
    for (std::size_t b = 0; b < bundles_.size(); ++b) {
        std::ranges::sort(members[b], {}, [&](std::size_t i) { return sample.rows[i]; });
        cut(sample, members[b], bundles_[b]);
    }
}

void Regions::bundle(std::span<std::size_t const> stratum_rows, std::size_t most) {
    auto const add_bundle = [&](std::size_t regions) {
        std::size_t const first = bundles_.empty() ? 0 : count();
        bundles_.push_back({first, first + regions});
        return bundles_.size() - 1;
    };
    std::size_t pack = 0;
    std::size_t room = 0;
    for (std::size_t const rows : stratum_rows) {
        if (rows > most) {
            // An even number divides better among ranks.
            bundle_of_stratum_.push_back(add_bundle(2 * ((rows + 2 * most - 1) / (2 * most))));
            continue;
        }
        if (rows > room) {
            pack = add_bundle(1);
            room = most;
        }
        room -= rows;
        bundle_of_stratum_.push_back(pack);
    }
}

void Regions::cut(RegionSample const& sample, std::span<std::size_t> members, Bundle range) {
    auto const [first, last] = range;
    if (last - first < 2) {
        return;
    }
    Points const positions(sample.positions.data(), sample.rows.size(), columns_);
    std::size_t const middle = (first + last) / 2;
    Plane& plane = planes_[middle] = {widest_direction(positions, members)};
    std::vector<std::tuple<float, std::uint32_t, std::size_t>> sorted;
    sorted.reserve(members.size());
    for (std::size_t const i : members) {
        sorted.emplace_back(height_along(plane.direction, positions.row(i)), sample.ties[i], i);
    }
    std::ranges::sort(sorted, {}, [&](auto const& entry) {
        return std::tuple(std::get<0>(entry), std::get<1>(entry), sample.rows[std::get<2>(entry)]);
    });
    std::size_t const before = members.size() * (middle - first) / (last - first);
    if (!sorted.empty()) {
        std::tie(plane.height, plane.tie, std::ignore) = sorted[before];
    }
    std::ranges::transform(sorted, members.begin(), [](auto entry) { return std::get<2>(entry); });
    cut(sample, members.first(before), {first, middle});
    cut(sample, members.subspan(before), {middle, last});
}

std::size_t Regions::of(Anchor anchor, std::int32_t stratum) const {
    auto [first, last] = bundles_[bundles_.size() == 1 ? 0 : bundle_of_stratum_[stratum]];
    while (last - first > 1) {
        std::size_t const middle = (first + last) / 2;
        Plane const& plane = planes_[middle];
        float const height = height_along(plane.direction, anchor.position);
        bool const is_before =
            height == plane.height ? anchor.tie < plane.tie : height < plane.height;
        first = is_before ? first : middle;
        last = is_before ? middle : last;
    }
    return first;
}

Counts Regions::draw_sizes(std::span<std::size_t const> rows_by_region,
                           std::span<double const> shares, std::uint64_t seed,
                           std::size_t divisor) const {
    divisor = std::max<std::size_t>(divisor, 1);
    std::vector<std::size_t> units(count());
    std::ranges::transform(rows_by_region, units.begin(),
                           [&](auto rows) { return rows / divisor; });
    std::vector<std::size_t> of_bundles;
    of_bundles.reserve(bundles_.size());
    for (auto const [first, last] : bundles_) {
        auto const own = std::span(units).subspan(first, last - first);
        of_bundles.push_back(std::reduce(own.begin(), own.end()));
    }
    Random random(derive_key(seed, "regions"));
    auto const due =
        round_at_random(of_bundles, apportion(std::reduce(units.begin(), units.end()), shares),
                        first_numbers(bundles_.size()), random);
    Counts sizes(count(), shares.size());
    for (std::size_t b = 0; b < bundles_.size(); ++b) {
        auto const [first, last] = bundles_[b];
        auto const drawn = round_at_random(std::span(units).subspan(first, last - first),
                                           due.row(b), first_numbers(last - first), random);
        std::ranges::transform(drawn.values(),
                               sizes.values().subspan(first * sizes.columns()).begin(),
                               [&](std::size_t held) { return held * divisor; });
    }
    return sizes;
}

}  // namespace epitome::detail
