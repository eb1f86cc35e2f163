#include "split/methods/design/group_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "split/constraints/sizes.hpp"

namespace epitome::detail {
namespace {

Matrix<float> sums_about_the_mean(Units const& units, std::size_t rows) {
    constexpr double weight_of_sizes = 0.25;  // beside all the columns, in variance
    std::size_t const columns = units.columns();
    double const mean_size = static_cast<double>(rows) / static_cast<double>(units.count());
    auto const relative_size = [&](Unit unit) {
        return static_cast<double>(units.size(unit)) / mean_size;
    };
    std::vector<double> mean(columns);
    for (Unit unit = 0; unit < units.count(); ++unit) {
        for (std::size_t j = 0; j < columns; ++j) {
            mean[j] +=
                relative_size(unit) * units.position(unit)[j] / static_cast<double>(units.count());
        }
    }
    Matrix<float> points(units.count(), columns + 1);
    double scatter = 0;
    double scatter_of_sizes = 0;
    for (Unit unit = 0; unit < units.count(); ++unit) {
        for (std::size_t j = 0; j < columns; ++j) {
            double const sum = relative_size(unit) * (units.position(unit)[j] - mean[j]);
            points(unit, j) = static_cast<float>(sum);
            scatter += sum * sum;
        }
        scatter_of_sizes += (relative_size(unit) - 1) * (relative_size(unit) - 1);
    }
    double const factor = scatter > 0 && scatter_of_sizes > 0
                              ? std::sqrt(weight_of_sizes * scatter / scatter_of_sizes)
                              : 1;
    for (Unit unit = 0; unit < units.count(); ++unit) {
        points(unit, columns) = static_cast<float>(factor * (relative_size(unit) - 1));
    }
    return points;
}

Stratum rarest_stratum(Units const& units, Strata const& strata, Unit unit) {
    if (units.are_rows()) {
        return strata.of(unit);
    }
    return std::ranges::min(units.portions(unit), {},
                            [&](Portion portion) { return strata.size(portion.stratum); })
        .stratum;
}

}  // namespace

GroupTable::GroupTable(SplitTask const& task, SplitOptions const& options,
                       std::vector<std::size_t> counts)
    : sizes_(std::move(counts)), task_(task), options_(options) {
    Strata const strata(task.points, options.strata);
    Units const units(task.points, strata, options);
    if (std::reduce(sizes_.begin(), sizes_.end()) != units.count()) {
        sizes_ = options.is_allocation ? apportion_by_lot(units.count(), options.shares, task.seed)
                                       : apportion(units.count(), options.shares);
    }
    if (auto const empty = std::ranges::find(sizes_, 0); empty != sizes_.end()) {
        throw InputError(fmt::format("part {} would have no groups: its share is too small for {}",
                                     empty - sizes_.begin(), units.count()));
    }
    group_of_row_ = units_of_rows(units, task.points.rows());
    torn_sets_ = units.torn_sets();
    points_ = sums_about_the_mean(units, task.points.rows());
    for (Unit unit = 0; unit < units.count() && !options.strata.empty(); ++unit) {
        strata_.push_back(rarest_stratum(units, strata, unit));
    }
    fixed_ = options.fixed.empty() ? Labels() : units.pins();
    keys_.assign(units.count(), std::numeric_limits<std::uint64_t>::max());
    for (Row row = 0; row < group_of_row_.size(); ++row) {
        auto& key = keys_[group_of_row_[row]];
        key = std::min(key, options.keys.empty() ? row : options.keys[row]);
    }
    summarise_targets(units, options.targets);
    task_.points = points_;
    task_.sizes = sizes_;
    options_.groups = options_.apart = {};
    options_.counts_groups = false;
    options_.strata = strata_;
    options_.fixed = fixed_;
    options_.keys = keys_;
}

// A group has the mean of its rows' numbers, and the class of a random row.
void GroupTable::summarise_targets(Units const& units, std::span<Target const> targets) {
    targets_ = Matrix<double>(targets.size(), units.count());
    for (std::size_t t = 0; t < targets.size(); ++t) {
        for (Unit unit = 0; unit < units.count(); ++unit) {
            std::size_t const rows = targets[t].has_classes ? 1 : units.size(unit);
            for (std::size_t i = 0; i < rows; ++i) {
                targets_(t, unit) +=
                    targets[t].values[units.row(unit, i)] / static_cast<double>(rows);
            }
        }
        options_.targets[t].values = targets_.row(t);
    }
}

ApartSets GroupTable::of_groups(ApartSets sets) const {
    return sets_of_units(std::move(sets), group_of_row_);
}

Split GroupTable::of_rows(Split const& of_groups) const {
    Split split{Labels(group_of_row_.size()), std::vector<std::size_t>(sizes_.size()), {}};
    for (Row row = 0; row < split.labels.size(); ++row) {
        ++split.sizes[split.labels[row] = of_groups.labels[group_of_row_[row]]];
    }
    split.torn_groups = torn_sets_;
    if (torn_sets_ > 0) {
        split.warnings.push_back(torn_sets_warning(torn_sets_));
    }
    for (auto const& warning : of_groups.warnings) {
        split.warnings.push_back("with each group taken as one row, " + warning);
    }
    return split;
}

}  // namespace epitome::detail
