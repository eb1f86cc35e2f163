#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "split/constraints/packing.hpp"
#include "split/constraints/tally.hpp"

namespace epitome::detail {
namespace {

/// A gap is a part without any row of a stratum that has enough rows and units for every part.
class GapCloser {
public:
    GapCloser(Problem const& problem, Labels const& labels)
        : problem_(problem),
          units_(problem.units()),
          tally_(problem, labels),
          held_(problem.strata().count(), problem.parts()),
          holders_(problem.strata().count()) {
        for (Unit unit = 0; unit < units_.count(); ++unit) {
            for (auto const [stratum, rows] : units_.portions(unit)) {
                ++held_(stratum, labels[unit]);
                holders_[stratum].push_back(unit);
            }
        }
        std::size_t const smallest = std::ranges::min(problem.sizes());
        for (std::size_t stratum = 0; stratum < holders_.size(); ++stratum) {
            if (holders_[stratum].size() < problem.parts() ||
                problem.strata().size(stratum) * smallest < problem.task().points.rows()) {
                holders_[stratum].clear();
            }
        }
    }

    Labels const& close_gaps() {
        for (bool closed = true; closed;) {
            closed = false;
            for (std::size_t stratum = 0; stratum < holders_.size(); ++stratum) {
                for (Part part = 0; part < static_cast<Part>(problem_.parts()); ++part) {
                    closed = (held_(stratum, part) == 0 && close(stratum, part)) || closed;
                }
            }
        }
        return tally_.labels();
    }

private:
    static constexpr std::size_t budget = 20'000'000;  // of units and portions looked at

    /// Returns the change in the number of gaps. It changes `held_`, and not the labels.
    int shift(Unit unit, Part from, Part to) {
        int change = 0;
        for (auto const [stratum, rows] : units_.portions(unit)) {
            int const opened = --held_(stratum, from) == 0 ? 1 : 0;
            int const closed = held_(stratum, to)++ == 0 ? 1 : 0;
            change += holders_[stratum].empty() ? 0 : opened - closed;
            ++work_;
        }
        return change;
    }

    /// The change in the count error if `unit` goes to `to` and `partner`, unless it is the same
    /// unit, takes its place. Empty unless that leaves fewer gaps.
    std::optional<double> cost_of(Unit unit, Part to, Unit partner) {
        Part const from = tally_.labels()[unit];
        int gaps = shift(unit, from, to);
        double cost = tally_.slope(unit, to) + overlap(problem_, unit, unit);
        if (partner != unit) {
            gaps += shift(partner, to, from);
            shift(partner, from, to);
            cost += tally_.slope(partner, from) + overlap(problem_, partner, partner) -
                    2 * overlap(problem_, unit, partner);
        }
        shift(unit, to, from);
        return gaps < 0 ? std::optional(cost) : std::nullopt;
    }

    bool close(std::size_t stratum, Part to) {
        std::optional<std::tuple<double, Unit, Unit>> best;
        for (Unit const unit : holders_[stratum]) {
            for (Unit partner = 0; partner < units_.count() && work_ < budget; ++partner, ++work_) {
                bool const fits =
                    partner == unit ? !tally_.is_alone(unit) : tally_.labels()[partner] == to;
                if (!fits || units_.pin(unit) != unassigned || units_.pin(partner) != unassigned) {
                    continue;
                }
                if (auto const cost = cost_of(unit, to, partner);
                    cost && (!best || *cost < std::get<0>(*best))) {
                    best = {*cost, unit, partner};
                }
            }
        }
        if (!best) {
            return false;
        }
        auto const [cost, unit, partner] = *best;
        Part const from = tally_.labels()[unit];
        shift(unit, from, to);
        tally_.move(unit, to);
        if (partner != unit) {
            shift(partner, to, from);
            tally_.move(partner, from);
        }
        return true;
    }

    Problem const& problem_;
    Units const& units_;
    Tally tally_;
    Counts held_;                             ///< Units, by stratum and part.
    std::vector<std::vector<Unit>> holders_;  ///< Empty for a stratum too small for all parts.
    std::size_t work_ = 0;
};

}  // namespace

void give_each_part_each_stratum(Problem const& problem, Labels& labels) {
    if (problem.strata().count() > 1) {
        labels = GapCloser(problem, labels).close_gaps();
    }
}

}  // namespace epitome::detail
