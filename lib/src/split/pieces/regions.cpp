#include "split/pieces/regions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/key_sort.hpp"
#include "epitome/core/random.hpp"
#include "sharing/combine.hpp"
#include "split/constraints/random_rounding.hpp"
#include "split/constraints/sizes.hpp"

namespace epitome::detail {
namespace {

float height_along(std::span<float const> direction, std::span<float const> position) {
    return std::inner_product(direction.begin(), direction.end(), position.begin(), 0.0F);
}

/// Roughly the direction in which the members spread most, by power iteration. Each member counts
/// by its side alone, so that a few outliers do not turn it.
std::vector<float> widest_direction(Points members) {
    constexpr std::size_t most_members = 1024;
    constexpr int rounds = 8;
    std::vector<Row> rows(std::min(members.rows(), most_members));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = static_cast<Row>(i * members.rows() / rows.size());
    }
    std::vector<float> direction(members.columns());
    auto centred = gather(members, rows);
    auto const mean = mean_point(centred);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::ranges::transform(centred.row(i), mean, centred.row(i).begin(), std::minus());
    }
    std::ranges::generate(direction, [random = Random(members.rows())]() mutable {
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

/// The members' places in the order of their keys, then of their ties, and then of their rows.
template <class KeyOf>
std::vector<Keyed> order_members(RegionSample const& members, KeyOf const& key_of) {
    std::vector<Keyed> order(members.rows.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        order[i] = {key_of(i), i};
    }
    auto room = order;
    sort_by_key(order, room);
    for_each_run(order, [&](std::span<Keyed> run) {
        std::ranges::sort(run, {}, [&](Keyed member) {
            return std::pair(members.ties[member.value], members.rows[member.value]);
        });
    });
    return order;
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

// A range of regions is cut by the rank that owns its first, which then hands on the second half.
Regions::Regions(RegionSample const& sample, std::size_t columns, std::size_t most_rows,
                 std::span<std::size_t const> stratum_rows, Team const& team)
    : columns_(columns) {
    bundle(stratum_rows, most_rows);
    if (columns == 0) {
        return;
    }
    directions_.resize(count() * columns);
    heights_.resize(count());
    ties_.resize(count());
    Ranges ranges;
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
        ranges[bundle_of(sample.strata[i])].add(sample.rows[i], sample.anchor(i, columns), 0);
    }
    ranges = deliver(std::move(ranges), team);
    for (auto& [range, members] : ranges) {
        auto const unsorted = std::exchange(members, {});
        for (auto const [row, i] :
             order_members(unsorted, [&](auto at) { return unsorted.rows[at]; })) {
            members.add(static_cast<Row>(row), unsorted.anchor(i, columns), 0);
        }
    }
    for (std::size_t level = 0; std::size_t{1} << level < count(); ++level) {
        Ranges halves;
        for (auto const& [range, members] : ranges) {
            cut(members, range, halves);
        }
        ranges = deliver(std::move(halves), team);
    }
    add_up(team, directions_);
    add_up(team, heights_);
    add_up(team, ties_);
}

Regions::Ranges Regions::deliver(Ranges ranges, Team const& team) const {
    std::erase_if(ranges, [](auto const& entry) {
        return entry.first.last_region - entry.first.first_region < 2;
    });
    if (team.size == 1) {
        return ranges;
    }
    std::vector<std::string> letters(team.size);
    for (auto& [range, members] : ranges) {
        auto& letter = letters[range.first_region * team.size / count()];
        pack(range, letter);
        pack(members, letter);
    }
    ranges.clear();
    for (auto const& letter : team.exchange(std::move(letters))) {
        for (std::string_view bytes = letter; !bytes.empty();) {
            Bundle range;
            RegionSample some;
            unpack(bytes, range);
            unpack(bytes, some);
            auto& members = ranges[range];
            for (std::size_t i = 0; i < some.rows.size(); ++i) {
                members.add(some.rows[i], some.anchor(i, columns_), 0);
            }
        }
    }
    return ranges;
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

void Regions::cut(RegionSample const& members, Bundle range, Ranges& halves) {
    auto const [first, last] = range;
    Points const positions(members.positions.data(), members.rows.size(), columns_);
    std::size_t const middle = (first + last) / 2;
    auto const direction = widest_direction(positions);
    auto const order = order_members(members, [&](std::size_t i) {
        return key_of_number(height_along(direction, positions.row(i)));
    });
    std::size_t const before = order.size() * (middle - first) / (last - first);
    std::ranges::copy(direction, &directions_[middle * columns_]);
    heights_[middle] = height_along(direction, positions.row(order[before].value));
    ties_[middle] = members.ties[order[before].value];
    for (std::size_t place = 0; place < order.size(); ++place) {
        std::size_t const i = order[place].value;
        halves[place < before ? Bundle{first, middle} : Bundle{middle, last}].add(
            members.rows[i], members.anchor(i, columns_), 0);
    }
}

std::size_t Regions::of(Anchor anchor, std::int32_t stratum) const {
    auto [first, last] = bundle_of(stratum);
    if (columns_ == 0) {
        return first + (anchor.tie * (last - first) >> 32);
    }
    while (last - first > 1) {
        std::size_t const middle = (first + last) / 2;
        float const height = height_along(
            std::span(directions_).subspan(middle * columns_, columns_), anchor.position);

        bool is_before = height < heights_[middle];
        if (height == heights_[middle]) [[unlikely]] {
            is_before = anchor.tie < ties_[middle];
        }
        // No branch, as the side is unpredictable.
        std::size_t const mask = -static_cast<std::size_t>(is_before);
        first = middle - (mask & (middle - first));
        last -= mask & (last - middle);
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
