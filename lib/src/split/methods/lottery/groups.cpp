#include "split/methods/lottery/groups.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "geometry/vectors.hpp"
#include "split/constraints/packing.hpp"
#include "split/constraints/sizes.hpp"
#include "split/constraints/slots.hpp"
#include "split/methods/design/allocation.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t many_groups = 100;

/// The slot counts that give every part its share to within half a mean group and 5% of the
/// least share, the nearest first.
std::vector<SlotCounts> slot_counts_for_groups(Problem const& problem) {
    constexpr std::size_t most_slots = 20;
    constexpr std::size_t most_tried = 3;
    auto const rows = static_cast<double>(problem.task().points.rows());
    std::size_t const groups = problem.units().count();
    double const half_a_group = std::max(1.0, rows / static_cast<double>(groups) / 2);
    double const tolerance = std::min(half_a_group, rows * std::ranges::min(problem.shares()) / 20);
    std::multimap<double, SlotCounts> by_error;
    for (std::size_t slots = problem.parts();
         slots <= std::min(groups, std::max(most_slots, problem.parts())); ++slots) {
        auto const counts = apportion(slots, problem.shares());
        double error = 0;
        std::size_t divisor = 0;
        for (std::size_t part = 0; part < counts.size(); ++part) {
            double const chance = static_cast<double>(counts[part]) / static_cast<double>(slots);
            error = std::max(error, rows * std::abs(chance - problem.shares()[part]));
            divisor = std::gcd(divisor, counts[part]);
        }
        if (error <= tolerance && divisor == 1 && std::ranges::min(counts) > 0) {
            by_error.emplace(error, counts);
        }
    }
    std::vector<SlotCounts> nearest;
    for (auto& [error, counts] : by_error) {
        nearest.push_back(std::move(counts));
    }
    nearest.resize(std::min(nearest.size(), most_tried));
    return nearest;
}

bool slots_are_about_equal(LabelsView slot_of_row, std::size_t slots) {
    constexpr double tolerance = 0.25;
    std::vector<double> sizes(slots);
    for (Part const slot : slot_of_row) {
        ++sizes[slot];
    }
    double const mean = static_cast<double>(slot_of_row.size()) / static_cast<double>(slots);
    return std::ranges::all_of(
        sizes, [&](double size) { return std::abs(size - mean) <= tolerance * mean; });
}

std::optional<Labels> draw_groups_in_slots(Problem const& problem, UnitMethod const& balance,
                                           SlotOrder slot_order, Random& random) {
    for (auto const& counts : slot_counts_for_groups(problem)) {
        std::size_t const slots = std::reduce(counts.begin(), counts.end());
        auto const slot_of_row = fill_slots(problem.task(), problem.options(), slots, balance);
        // The lottery comes after this test, so the test cannot bias it.
        if (problem.has_equal_shares() || slots_are_about_equal(slot_of_row, slots)) {
            auto part_of_slot = draw_slots(counts, random);
            if (slot_order == SlotOrder::as_filled) {
                std::ranges::sort(part_of_slot);
            }
            auto labels = labels_of_units(problem.units(), slot_of_row);
            std::ranges::transform(labels, labels.begin(),
                                   [&](Part slot) { return part_of_slot[slot]; });
            return labels;
        }
    }
    return std::nullopt;
}

bool has_many_small_groups(Problem const& problem) {
    constexpr std::size_t least_groups_in_a_part = 3;
    Units const& units = problem.units();
    std::size_t free = 0;
    std::size_t largest = 0;
    for (Unit unit = 0; unit < units.count(); ++unit) {
        if (units.pin(unit) == unassigned) {
            ++free;
            largest = std::max(largest, units.size(unit));
        }
    }
    return free >= many_groups &&
           largest * least_groups_in_a_part <= std::ranges::min(problem.sizes());
}

/// Each unit's sum of its rows' features about their common mean, followed by its row counts.
void sum_row_features(Problem const& problem, Features const& of_rows, std::span<Unit const> listed,
                      PaddedMatrix& out) {
    constexpr std::size_t rows_at_once = 4096;
    constexpr float size_weight = 3;
    Units const& units = problem.units();
    std::vector<Row> rows;
    std::vector<std::size_t> owners;
    for (std::size_t owner = 0; owner < listed.size(); ++owner) {
        for (std::size_t i = 0; i < units.size(listed[owner]); ++i) {
            rows.push_back(units.row(listed[owner], i));
            owners.push_back(owner);
        }
    }
    PaddedMatrix features;
    of_rows(std::span(rows).first(1), features);
    std::size_t const width = features.stride();
    out.set_to_zeros(listed.size(), width + panel_width);
    AlignedVector<float> mean(width);
    double squares = 0;
    auto const count = static_cast<float>(rows.size());
    for (std::size_t first = 0; first < rows.size(); first += rows_at_once) {
        of_rows(std::span(rows).subspan(first, std::min(rows_at_once, rows.size() - first)),
                features);
        for (std::size_t i = 0; i < features.rows(); ++i) {
            add_scaled(out[owners[first + i]].first(width), 1, features[i]);
            add_scaled(mean, 1 / count, features[i]);
            squares += dot(features[i], features[i]) / count;
        }
    }
    double const variance = squares - dot(mean, mean);
    float const spread = variance > 0 ? static_cast<float>(std::sqrt(variance)) : 1;
    for (std::size_t owner = 0; owner < listed.size(); ++owner) {
        auto const size = static_cast<float>(units.size(listed[owner]));
        add_scaled(out[owner].first(width), -size, mean);
        auto const counts = out[owner].subspan(width);
        counts[0] = size_weight * spread * size;
        // Beyond 31 strata, several share a feature.
        for (auto const [stratum, held] : units.portions(listed[owner])) {
            counts[1 + stratum % (panel_width - 1)] +=
                spread * static_cast<float>(held * std::sqrt(stratum_weight(problem, stratum)));
        }
    }
}

}  // namespace

Split draw_groups(Problem const& problem, UnitMethod const& balance, UnitMethod const& in_runs,
                  SlotOrder slot_order) {
    Random random(derive_key(problem.task().seed, "groups"));
    auto labels = problem.has_fixed_rows()
                      ? std::nullopt
                      : draw_groups_in_slots(problem, balance, slot_order, random);
    if (!labels && has_many_small_groups(problem)) {
        labels = in_runs(problem);
    }
    if (labels) {
        if (problem.units().count() >= many_groups) {
            meet_missed_quotas(problem, *labels);
        }
        return problem.conclude(std::move(*labels));
    }
    labels = balance(problem);
    if (problem.has_fixed_rows()) {
        return problem.conclude(std::move(*labels));
    }
    exchange_equal_parts(problem, random, *labels);
    auto split = problem.conclude(std::move(*labels));
    split.has_equal_chances = false;
    split.warnings.emplace_back(unequal_chances_warning);
    return split;
}

Labels draw_groups_in_runs(Problem const& problem, std::vector<Unit> order,
                           Features const& of_rows) {
    constexpr int passes = 4;
    Units const& units = problem.units();
    auto labels = units.pins();
    std::erase_if(order, [&](Unit unit) { return labels[unit] != unassigned; });
    if (order.empty()) {
        return labels;
    }
    std::ranges::stable_sort(order, std::greater(),
                             [&](Unit unit) { return std::bit_floor(units.size(unit)); });
    // Systematic rounding gives each part its share of the units, in expectation exactly.
    auto const open_rows = part_totals(problem.quotas());
    std::size_t const total = std::reduce(open_rows.begin(), open_rows.end());
    std::size_t carried = Random(derive_key(problem.task().seed, "counts")).below(total);
    Counts quotas(1, problem.parts());
    for (std::size_t part = 0; part < problem.parts(); ++part) {
        carried += open_rows[part] * order.size();
        quotas(0, part) = carried / total;
        carried %= total;
    }
    auto const features = [&](std::span<Unit const> listed, PaddedMatrix& out) {
        sum_row_features(problem, of_rows, listed, out);
    };
    draw_in_runs({order, quotas, features, problem.task().seed, passes}, problem.task().execution,
                 labels);
    return labels;
}

}  // namespace epitome::detail
