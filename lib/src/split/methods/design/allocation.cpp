#include "split/methods/design/allocation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include <fmt/format.h>

namespace epitome::detail {

Allocation::Allocation(Problem const& problem, Labels labels, ApartSets const& sets,
                       double tolerance)
    : problem_(problem),
      labels_(std::move(labels)),
      first_set_(1 + (problem.strata().count() > 1 ? problem.strata().count() : 0)) {
    constexpr std::size_t max_sets_times_parts = 20'000'000;
    if (sets.size() * problem.parts() > max_sets_times_parts) {
        throw InputError(fmt::format(
            "{} values to keep apart in {} parts are too many: their product may be at most {}",
            sets.size(), problem.parts(), max_sets_times_parts));
    }
    auto const holders =
        sets_of_units(sets, units_of_rows(problem.units(), problem.task().points.rows()));
    list_entries(holders);
    cells_ = Matrix<Cell>(first_set_ + holders.size(), problem.parts());
    lacks_.resize(cells_.rows());
    for (Unit unit = 0; unit < labels_.size(); ++unit) {
        for (auto const [line, amount] : entries(unit)) {
            cells_(line, labels_[unit]).held += amount;
        }
    }
    for (std::size_t line = 0; line < cells_.rows(); ++line) {
        set_bands(line, tolerance);
        for (Cell const& cell : cells_.row(line)) {
            lacks_[line] += cell.lack();
            misses_on(line) += cell.lack() + cell.excess();
        }
    }
}

void Allocation::list_entries(ApartSets const& sets) {
    Units const& units = problem_.units();
    std::vector<std::pair<Unit, std::size_t>> memberships;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        for (Unit const unit : sets[set]) {
            memberships.emplace_back(unit, first_set_ + set);
        }
    }
    std::ranges::sort(memberships);
    auto const add = [&](std::size_t line, std::size_t amount) {
        entries_.push_back({static_cast<std::uint32_t>(line), static_cast<std::int32_t>(amount)});
    };
    auto next = memberships.begin();
    starts_ = {0};
    for (Unit unit = 0; unit < units.count(); ++unit) {
        add(0, units.size(unit));
        if (first_set_ > 1 && units.are_rows()) {
            add(1 + problem_.strata().of(unit), 1);
        } else if (first_set_ > 1) {
            for (auto const [stratum, rows] : units.portions(unit)) {
                add(1 + stratum, rows);
            }
        }
        for (; next != memberships.end() && next->first == unit; ++next) {
            add(next->second, 1);
        }
        starts_.push_back(entries_.size());
    }
}

void Allocation::set_bands(std::size_t line, double tolerance) {
    constexpr double noise = 1e-9;
    auto const down = [](double x) { return static_cast<std::int32_t>(std::floor(x + noise)); };
    auto const up = [](double x) { return static_cast<std::int32_t>(std::ceil(x - noise)); };
    auto const cells = cells_.row(line);
    auto const parts = static_cast<std::int32_t>(cells.size());
    auto const total = std::transform_reduce(cells.begin(), cells.end(), 0, std::plus(),
                                             [](Cell const& cell) { return cell.held; });
    double const least_share = std::ranges::min(problem_.shares());
    for (std::size_t part = 0; part < cells.size(); ++part) {
        auto& [held, least, most] = cells[part];
        double const due = total * problem_.shares()[part];
        if (line == 0) {
            least = std::min(held, std::max(1, up(due * (1 - tolerance))));
            most = std::max(held, down(due * (1 + tolerance)));
        } else if (line < first_set_) {
            least = std::min(held, down(due) - down(due * tolerance));
            most = std::max(held, up(due) + down(due * tolerance));
        } else {
            // A set that is larger than the number of parts has a unit in each, and is spread about
            // by their shares.
            least = total < parts ? 0 : std::max(1, down(total * least_share));
            most = std::max(1, std::min(up(due), total - parts + 1));
        }
    }
}

std::span<Allocation::Entry const> Allocation::entries(Unit unit) const {
    return std::span(entries_).subspan(starts_[unit], starts_[unit + 1] - starts_[unit]);
}

std::int64_t& Allocation::misses_on(std::size_t line) {
    if (line >= first_set_) {
        return misses_.apart;
    }
    return line == 0 ? misses_.sizes : misses_.strata;
}

bool Allocation::is_in_the_way(Unit unit) const {
    return std::ranges::any_of(entries(unit), [&](Entry entry) {
        Cell const& cell = cells_(entry.line, labels_[unit]);
        return cell.held > cell.most || (lacks_[entry.line] > 0 && cell.held > cell.least);
    });
}

void Allocation::count(Unit unit, int sign) {
    for (auto const [line, amount] : entries(unit)) {
        Cell& cell = cells_(line, labels_[unit]);
        Cell const before = cell;
        cell.held += sign * amount;
        lacks_[line] += cell.lack() - before.lack();
        misses_on(line) += cell.lack() + cell.excess() - before.lack() - before.excess();
    }
}

Change Allocation::apply(Change change) {
    auto const move = [&](Unit unit, Part to) {
        count(unit, -1);
        labels_[unit] = to;
        count(unit, 1);
    };
    Part const from = labels_[change.unit];
    move(change.unit, change.to);
    if (change.partner != change.unit) {
        move(change.partner, from);
    }
    return {change.unit, from, change.partner};
}

std::vector<Unit> units_of_rows(Units const& units, std::size_t rows) {
    std::vector<Unit> unit_of_row(rows);
    for (Unit unit = 0; unit < units.count(); ++unit) {
        for (std::size_t i = 0; i < units.size(unit); ++i) {
            unit_of_row[units.row(unit, i)] = unit;
        }
    }
    return unit_of_row;
}

Labels labels_of_units(Units const& units, LabelsView labels_of_rows) {
    Labels labels(units.count());
    for (Unit unit = 0; unit < labels.size(); ++unit) {
        labels[unit] = labels_of_rows[units.row(unit, 0)];
    }
    return labels;
}

ApartSets sets_of_units(ApartSets sets, std::span<Unit const> unit_of_row) {
    for (auto& set : sets) {
        std::ranges::transform(set, set.begin(), [&](Row row) { return unit_of_row[row]; });
        std::ranges::sort(set);
        set.erase(std::unique(set.begin(), set.end()), set.end());
    }
    std::erase_if(sets, [](auto const& set) { return set.size() < 2; });
    return sets;
}

}  // namespace epitome::detail
