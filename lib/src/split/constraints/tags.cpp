#include "split/constraints/tags.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

/// A local search on the sum of the squared numbers of rows by which counts leave their bands.
class TagSpreader {
public:
    TagSpreader(Problem const& problem, Split const& split)
        : units_(problem.units()),
          execution_(problem.task().execution),
          random_(derive_key(problem.task().seed, "tags")),
          labels_(units_.count()),
          starts_(1),
          holders_(problem.options().tags.columns()),
          excess_(holders_.size(), problem.parts()) {
        auto const tags = problem.options().tags;
        std::vector<double> totals(tags.columns());
        for (Unit unit = 0; unit < units_.count(); ++unit) {
            labels_[unit] = split.labels[units_.row(unit, 0)];
            bool const is_free = units_.pin(unit) == unassigned;
            for (std::size_t i = 0; i < units_.size(unit) * tags.columns(); ++i) {
                auto const tag = static_cast<std::uint32_t>(i % tags.columns());
                if (tags(units_.row(unit, i / tags.columns()), tag) != 0) {
                    tags_.push_back(tag);
                    ++totals[tag];
                    ++excess_(tag, labels_[unit]);
                    holders_[tag].insert(holders_[tag].end(), is_free ? 1 : 0, unit);
                }
            }
            starts_.push_back(tags_.size());
            if (is_free) {
                free_by_kind_[units_.kind(unit)].push_back(unit);
            }
        }
        for (std::size_t tag = 0; tag < totals.size(); ++tag) {
            for (std::size_t part = 0; part < problem.parts(); ++part) {
                excess_(tag, part) -= totals[tag] * static_cast<double>(split.sizes[part]) /
                                      static_cast<double>(tags.rows());
            }
        }
    }

    void spread() {
        constexpr std::size_t most_idle_rounds = 300;
        std::size_t const budget = 50'000'000 + 200 * tags_.size();
        for (std::size_t idle = 0; idle < most_idle_rounds && work_ < budget; ++idle) {
            bool any_off = false;
            for (std::size_t i = 0; i < excess_.values().size() && work_ < budget; ++i, ++work_) {
                if (fault(excess_.values()[i]) > 0) {
                    any_off = true;
                    bool const improved =
                        improve(i / excess_.columns(), static_cast<Part>(i % excess_.columns()));
                    idle = improved ? 0 : idle;
                }
            }
            if (!any_off) {
                return;
            }
            report_progress(execution_, 0);
        }
    }

    [[nodiscard]] Labels const& labels() const { return labels_; }
    [[nodiscard]] double worst_excess() const {
        auto const [least, most] = std::ranges::minmax(excess_.values());
        return std::max(-least, most);
    }

private:
    static double fault(double excess) {
        double const rows = std::floor(std::abs(excess) + 1e-7);
        return rows * rows;
    }

    /// Returns the change in the objective.
    double move(Unit unit, Part to) {
        double change = 0;
        Part const from = std::exchange(labels_[unit], to);
        for (std::size_t i = starts_[unit]; i < starts_[unit + 1]; ++i, ++work_) {
            double& left = excess_(tags_[i], from);
            double& joined = excess_(tags_[i], to);
            change += fault(left - 1) - fault(left) + fault(joined + 1) - fault(joined);
            --left;
            ++joined;
        }
        return change;
    }

    double swap_parts(Unit a, Unit b) {
        Part const part = labels_[a];
        double const change = move(a, labels_[b]);
        return change + move(b, part);
    }

    /// A few of the units, drawn at random from those inside the part or from those outside it.
    std::vector<Unit> draw(std::span<Unit const> units, Part part, bool inside) {
        constexpr std::size_t wanted = 12;
        constexpr std::size_t most_tries = 4096;
        std::vector<Unit> drawn;
        for (std::size_t i = 0; i < std::min(most_tries, 4 * units.size()) && drawn.size() < wanted;
             ++i, ++work_) {
            if (Unit const unit = units[random_.below(units.size())];
                (labels_[unit] == part) == inside) {
                drawn.push_back(unit);
            }
        }
        return drawn;
    }

    /// Makes the best of some swaps that may mend this count, unless it does harm. A swap that
    /// changes nothing is made too, as it may open a way. Returns whether the objective fell.
    bool improve(std::size_t tag, Part part) {
        bool const has_surplus = excess_(tag, part) > 0;
        double least = std::numeric_limits<double>::infinity();
        std::pair<Unit, Unit> best;
        for (Unit const holder : draw(holders_[tag], part, has_surplus)) {
            for (Unit const other : draw(free_by_kind_[units_.kind(holder)], part, !has_surplus)) {
                double const change = swap_parts(holder, other);
                bool const mends = change < 0 || std::ranges::count(tags_of(other), tag) == 0;
                swap_parts(holder, other);
                if (mends && change < least) {
                    least = change;
                    best = {holder, other};
                }
            }
        }
        if (least <= 0) {
            swap_parts(best.first, best.second);
        }
        return least < 0;
    }

    [[nodiscard]] std::span<std::uint32_t const> tags_of(Unit unit) const {
        return std::span(tags_).subspan(starts_[unit], starts_[unit + 1] - starts_[unit]);
    }

    Units const& units_;
    Execution const& execution_;
    Random random_;
    Labels labels_;
    std::vector<std::uint32_t> tags_;  ///< Of each unit's rows, unit after unit.
    std::vector<std::size_t> starts_;
    std::vector<std::vector<Unit>> holders_;  ///< The free units that have each tag.
    std::map<std::uint64_t, std::vector<Unit>> free_by_kind_;
    Matrix<double> excess_;  ///< Rows over the share, by tag and part.
    std::size_t work_ = 0;
};

}  // namespace

void spread_tags(Problem const& problem, Split& split) {
    if (problem.options().tags.columns() == 0) {
        return;
    }
    TagSpreader spreader(problem, split);
    spreader.spread();
    split.labels = problem.units().labels_of_rows(spreader.labels());
    if (spreader.worst_excess() > 1 + 1e-6) {
        split.warnings.push_back(fmt::format(
            "no split was found that gives every part its share of every tag; at worst, a tag is "
            "{:.1f} rows off",
            spreader.worst_excess()));
    }
}

}  // namespace epitome::detail
