#include "assignment/row_scans.hpp"

#include <algorithm>

#include "epitome/assignment/assignment.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assignment/row_scans.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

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
                                                           double const* keys) {
    alignas(128) std::array<double, column_groups> least;
    alignas(128) std::array<double, column_groups> key_of_least{};
    least.fill(forbidden);
    auto const offer = [&](auto tag, std::size_t j, std::size_t group) HWY_ATTR {
        auto const value = hn::Sub(hn::LoadU(tag, &costs[j]), hn::LoadU(tag, duals + j));
        auto const key = hn::LoadU(tag, keys + j);
        auto const known = hn::Load(tag, &least[group]);
        auto const known_key = hn::Load(tag, &key_of_least[group]);
        auto const is_better =
            hn::Or(hn::Lt(value, known), hn::And(hn::Eq(value, known), hn::Lt(key, known_key)));
        hn::Store(hn::IfThenElse(is_better, key, known_key), tag, &key_of_least[group]);
        hn::Store(hn::Min(value, known), tag, &least[group]);
    };
    hn::CappedTag<double, column_groups> const wide;
    std::size_t const whole = costs.size() / column_groups * column_groups;
    for (std::size_t j = 0; j < whole; j += column_groups) {
        for (std::size_t group = 0; group < column_groups; group += hn::Lanes(wide)) {
            offer(wide, j + group, group);
        }
    }
    for (std::size_t j = whole; j < costs.size(); ++j) {
        offer(hn::CappedTag<double, 1>(), j, j - whole);
    }
    auto const place = [](double key) { return static_cast<std::int32_t>(std::int64_t(key)); };
    std::array<std::int32_t, column_groups> columns;
    for (std::size_t group = 0; group < column_groups; ++group) {
        columns[group] =
            least[group] == forbidden ? no_partner : place(key_of_least[group]) - place(keys[0]);
    }
    return columns;
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(cheapest_of_groups);
HWY_EXPORT(find_tight);

void find_tight_columns(std::span<double const> costs, double row_dual, double const* column_duals,
                        double tolerance, std::vector<std::int32_t>& columns) {
    HWY_DYNAMIC_DISPATCH(find_tight)(costs, row_dual, column_duals, tolerance, columns);
}

std::array<std::int32_t, column_groups> cheapest_by_group(std::span<double const> costs,
                                                          double const* duals, double const* keys) {
    return HWY_DYNAMIC_DISPATCH(cheapest_of_groups)(costs, duals, keys);
}

}  // namespace epitome::detail
#endif
