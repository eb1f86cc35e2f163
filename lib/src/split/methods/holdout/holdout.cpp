#include "split/methods/holdout/holdout.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "core/key_index.hpp"
#include "core/parallel.hpp"
#include "geometry/folding.hpp"
#include "split/constraints/packing.hpp"
#include "split/methods/design/allocation.hpp"
#include "split/methods/holdout/difficulty.hpp"
#include "split/methods/holdout/shuffle.hpp"
#include "split/methods/lottery/groups.hpp"

namespace epitome::detail {
namespace {

bool are_folds(Problem const& problem) {
    return problem.options().are_folds || (problem.parts() > 2 && problem.has_equal_shares());
}

Balance balance_of_columns(Points points) {
    constexpr std::size_t most_means = 96;
    constexpr std::size_t most_spreads = 32;
    auto const mean = mean_point(points);
    // The sums are kept in whole steps, so the values must be near 1.
    float const scale = 1 / std::sqrt(mean_variance(points, mean));
    Folding const means(points.columns(), most_means);
    Folding const spreads(points.columns(), most_spreads);
    auto const of_row = [=](Row row, std::span<float> out) {
        auto const point = points.row(row);
        means.fold(out, [&](std::size_t j) { return (point[j] - mean[j]) * scale; });
        spreads.fold(out.subspan(means.width()),
                     [&](std::size_t j) { return std::abs(point[j] - mean[j]) * scale; });
    };
    return {means.width() + spreads.width(), of_row, false, 0.04};
}

/// The classes of the first target, unless they are as likely to be amounts or are too many.
std::vector<std::int32_t> classes_to_stratify(Problem const& problem) {
    auto const& options = problem.options();
    if (options.targets.empty() || !options.targets[0].has_classes || !options.strata.empty() ||
        problem.has_fixed_rows()) {
        return {};
    }
    auto const values = options.targets[0].values;
    auto [classes, codes] = rank_values(values);
    bool const are_amounts_too = options.targets.size() > 1 && !options.targets[1].has_classes &&
                                 std::ranges::equal(values, options.targets[1].values);
    bool const are_numbered =
        classes.front() >= 0 && classes.back() <= static_cast<double>(classes.size());
    constexpr std::size_t most_counts = 100'000;
    if ((are_amounts_too && !are_numbered) || classes.size() * problem.parts() > most_counts) {
        return {};
    }
    return std::move(codes);
}

std::vector<Unit> free_units_by_key(Problem const& problem) {
    auto order = keyed_order(problem.units(), problem.options().keys, problem.options().seed);
    std::erase_if(order, [&](Unit unit) { return problem.units().pin(unit) != unassigned; });
    return order;
}

/// The search for the sizes favours some parts' numbers, so it sees them under names drawn by lot.
void fit_impartially(Problem const& problem, Labels& labels) {
    Labels names(problem.parts());
    std::iota(names.begin(), names.end(), 0);
    auto parts = names;
    if (problem.has_equal_shares() && !problem.has_fixed_rows()) {
        Random(derive_key(problem.task().seed, "names")).shuffle(names);
    }
    std::ranges::sort(parts, {}, [&](Part part) { return names[part]; });
    std::ranges::transform(labels, labels.begin(), [&](Part part) { return names[part]; });
    fit_to_quotas(problem, labels);
    std::ranges::transform(labels, labels.begin(), [&](Part name) { return parts[name]; });
}

Split shuffle_and_repair(Problem const& problem, Balance const& balance) {
    report_progress(problem.task().execution, 0);
    auto const order = free_units_by_key(problem);
    report_progress(problem.task().execution, 0);
    if (auto labels = deal_exactly(problem, order)) {
        repair_shuffle(problem, order, balance, *labels);
        return problem.conclude(*std::move(labels));
    }
    auto const draw = [&](bool fits) {
        return [&balance, fits](Problem const& any) {
            auto const units = free_units_by_key(any);
            auto labels = deal_by_count(any, units);
            if (fits) {
                fit_impartially(any, labels);
            }
            repair_shuffle(any, units, balance, labels);
            return labels;
        };
    };
    return draw_groups(problem, draw(true), draw(false), SlotOrder::as_filled);
}

}  // namespace

Balance balance_of(Problem const& problem) {
    if (are_folds(problem)) {
        return {};
    }
    Outputs const outputs(problem.options().targets);
    if (outputs.targets() == 0) {
        return problem.task().points.columns() > 0 ? balance_of_columns(problem.task().points)
                                                   : Balance();
    }
    auto const numbers = std::make_shared<Matrix<float>>(measure_difficulty(problem, outputs));
    auto const of_row = [numbers](Row row, std::span<float> out) {
        std::ranges::copy(numbers->row(row), out.begin());
    };
    return {numbers->columns(), of_row, true, 0.01};
}

Split holdout_split(Problem const& problem) {
    auto const classes =
        are_folds(problem) ? classes_to_stratify(problem) : std::vector<std::int32_t>();
    if (classes.empty()) {
        return shuffle_and_repair(problem, balance_of(problem));
    }
    auto options = problem.options();
    options.strata = classes;
    auto const folds = shuffle_and_repair(Problem(problem.task(), options), {});
    return problem.conclude(labels_of_units(problem.units(), folds.labels));
}

}  // namespace epitome::detail
