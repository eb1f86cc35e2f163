#include "assignment/row_scans.hpp"

#include <algorithm>
#include <cmath>

#include "epitome/assignment/assignment.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assignment/row_scans.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Widens the range [first, last] of the columns that have the least cost.
struct Cheapest {
    double cost = forbidden;
    double first = 0;
    double last = 0;

    void add(Cheapest const& other) {
        if (other.cost < cost) {
            *this = other;
        } else if (other.cost == cost) {
            first = std::min(first, other.first);
            last = std::max(last, other.last);
        }
    }
};

RowSummary summarise(std::span<double const> costs) {
    hn::CappedTag<double, column_groups> const tag;
    std::size_t const lanes = hn::Lanes(tag);
    auto const infinite = hn::Set(tag, forbidden);
    auto least = infinite;
    auto first = hn::Zero(tag);
    auto last = first;
    auto largest = first;
    auto columns = hn::Iota(tag, 0);
    auto has_fraction = hn::FirstN(tag, 0);
    auto has_forbidden = has_fraction;
    std::size_t j = 0;
    for (; j + lanes <= costs.size(); j += lanes) {
        auto const cost = hn::LoadU(tag, &costs[j]);
        auto const is_forbidden = hn::Eq(cost, infinite);
        has_forbidden = hn::Or(has_forbidden, is_forbidden);
        has_fraction = hn::Or(has_fraction, hn::Lt(hn::Floor(cost), cost));
        largest = hn::Max(largest, hn::IfThenZeroElse(is_forbidden, hn::Abs(cost)));
        first = hn::IfThenElse(hn::Lt(cost, least), columns, first);
        last = hn::IfThenElse(hn::Le(cost, least), columns, last);
        least = hn::Min(least, cost);
        columns = hn::Add(columns, hn::Set(tag, static_cast<double>(lanes)));
    }
    RowSummary summary{hn::AllFalse(tag, has_fraction), !hn::AllFalse(tag, has_forbidden),
                       hn::GetLane(hn::MaxOfLanes(tag, largest)), 0};
    std::array<std::array<double, column_groups>, 3> found;
    hn::StoreU(least, tag, found[0].data());
    hn::StoreU(first, tag, found[1].data());
    hn::StoreU(last, tag, found[2].data());
    Cheapest cheapest;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        cheapest.add({found[0][lane], found[1][lane], found[2][lane]});
    }
    for (; j < costs.size(); ++j) {
        summary.is_whole &= costs[j] == std::floor(costs[j]);
        summary.has_forbidden |= costs[j] == forbidden;
        summary.largest = std::max(summary.largest, costs[j] == forbidden ? 0 : std::abs(costs[j]));
        cheapest.add({costs[j], static_cast<double>(j), static_cast<double>(j)});
    }
    summary.cheapest = cheapest.cost == forbidden
                           ? 0
                           : static_cast<std::size_t>(cheapest.first + cheapest.last) / 2;
    return summary;
}

void find_tight(std::span<double const> costs, double row_dual, double const* column_duals,
                double tolerance, std::vector<std::int32_t>& columns) {
    hn::ScalableTag<double> const tag;
    auto const is_loose = [&](std::size_t j) HWY_ATTR {
        auto const duals = hn::Add(hn::Set(tag, row_dual), hn::LoadU(tag, column_duals + j));
        return hn::AllTrue(
            tag, hn::Gt(hn::Sub(hn::LoadU(tag, &costs[j]), duals), hn::Set(tag, tolerance)));
    };
    columns.clear();
    for (std::size_t first = 0; first < costs.size(); first += hn::Lanes(tag)) {
        std::size_t const end = first + hn::Lanes(tag);
        if (end <= costs.size() && is_loose(first)) {
            continue;
        }
        for (std::size_t j = first; j < std::min(end, costs.size()); ++j) {
            if (!(costs[j] - (row_dual + column_duals[j]) > tolerance)) {
                columns.push_back(static_cast<std::int32_t>(j));
            }
        }
    }
}

std::array<std::int32_t, column_groups> cheapest_of_groups(std::span<double const> costs,
                                                           double const* duals,
                                                           double const* jitter) {
    hn::CappedTag<double, column_groups> const tag;
    alignas(128) std::array<double, column_groups> least;
    alignas(128) std::array<double, column_groups> round_of_least{};
    least.fill(forbidden);
    std::size_t const whole = costs.size() / column_groups * column_groups;
    for (std::size_t j = 0; j < whole; j += column_groups) {
        auto const round = hn::Set(tag, static_cast<double>(j));
        for (std::size_t group = 0; group < column_groups; group += hn::Lanes(tag)) {
            auto const value = hn::Add(
                hn::Sub(hn::LoadU(tag, &costs[j + group]), hn::LoadU(tag, duals + j + group)),
                hn::LoadU(tag, jitter + j + group));
            auto const known = hn::Load(tag, &least[group]);
            hn::Store(
                hn::IfThenElse(hn::Lt(value, known), round, hn::Load(tag, &round_of_least[group])),
                tag, &round_of_least[group]);
            hn::Store(hn::Min(value, known), tag, &least[group]);
        }
    }
    for (std::size_t j = whole; j < costs.size(); ++j) {
        if (double const value = costs[j] - duals[j] + jitter[j]; value < least[j - whole]) {
            least[j - whole] = value;
            round_of_least[j - whole] = static_cast<double>(whole);
        }
    }
    std::array<std::int32_t, column_groups> columns;
    for (std::int32_t group = 0; group < std::ssize(columns); ++group) {
        columns[group] = least[group] == forbidden
                             ? no_partner
                             : static_cast<std::int32_t>(round_of_least[group]) + group;
    }
    return columns;
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(summarise);
HWY_EXPORT(cheapest_of_groups);
HWY_EXPORT(find_tight);

void find_tight_columns(std::span<double const> costs, double row_dual, double const* column_duals,
                        double tolerance, std::vector<std::int32_t>& columns) {
    HWY_DYNAMIC_DISPATCH(find_tight)(costs, row_dual, column_duals, tolerance, columns);
}

RowSummary summarise_row(std::span<double const> costs) {
    return HWY_DYNAMIC_DISPATCH(summarise)(costs);
}

std::array<std::int32_t, column_groups> cheapest_by_group(std::span<double const> costs,
                                                          double const* duals,
                                                          double const* jitter) {
    return HWY_DYNAMIC_DISPATCH(cheapest_of_groups)(costs, duals, jitter);
}

}  // namespace epitome::detail
#endif
