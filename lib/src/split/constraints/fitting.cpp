#include <algorithm>
#include <functional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "split/constraints/packing.hpp"
#include "split/constraints/tally.hpp"

namespace epitome::detail {
namespace {

/// The count error of parts that are all off by this share of the smallest part.
double count_error_at(Problem const& problem, double share) {
    double const rows = share * static_cast<double>(std::ranges::min(problem.sizes()));
    return rows * rows * static_cast<double>(problem.parts());
}

class Fitter {
public:
    /// A change must gain `least_gain` times the squared sizes of the units that it moves.
    Fitter(Problem const& problem, Labels labels, double least_gain)
        : problem_(problem),
          least_gain_(least_gain),
          tally_(problem, std::move(labels)),
          random_(problem.task().seed),
          budget_(base_budget + budget_per_unit * problem.units().count()) {
        for (Unit unit = 0; unit < problem.units().count(); ++unit) {
            if (problem.units().pin(unit) == unassigned) {
                free_.push_back(unit);
            }
        }
    }

    Tally const& fit() {
        fill_empty_parts();
        descend();
        if (!free_.empty() && free_.size() <= few_units) {
            escape_local_minima();
        }
        return tally_;
    }

    Tally const& refit() {
        descend();
        return tally_;
    }

private:
    static constexpr std::size_t base_budget = 20'000'000;  // of portions looked at
    static constexpr std::size_t budget_per_unit = 50;
    static constexpr std::size_t most_candidates = 4096;
    static constexpr std::size_t few_units = 256;

    void fill_empty_parts() {
        std::vector<Unit> smallest_last;
        for (Part part = 0; part < static_cast<Part>(problem_.parts()); ++part) {
            if (!tally_.is_empty(part)) {
                continue;
            }
            if (smallest_last.empty()) {
                smallest_last = free_;
                std::ranges::stable_sort(smallest_last, std::greater(),
                                         [&](Unit unit) { return problem_.units().size(unit); });
            }
            while (tally_.is_alone(smallest_last.back())) {
                smallest_last.pop_back();
            }
            tally_.move(smallest_last.back(), part);
        }
    }

    /// One unit of each kind in each part, from a random place on.
    std::vector<Unit> candidates() {
        std::vector<Unit> chosen;
        std::unordered_set<std::uint64_t> seen;
        std::size_t const start = random_.below(free_.size());
        for (std::size_t i = 0; i < free_.size() && chosen.size() < most_candidates; ++i, ++work_) {
            Unit const unit = free_[(start + i) % free_.size()];
            auto const part = static_cast<std::uint64_t>(tally_.labels()[unit]);
            if (seen.insert(derive_key(problem_.units().kind(unit), part)).second) {
                chosen.push_back(unit);
            }
        }
        return chosen;
    }

    [[nodiscard]] double cost_of_moving(Unit unit) const {
        auto const size = static_cast<double>(problem_.units().size(unit));
        return overlap(problem_, unit, unit) + least_gain_ * size * size;
    }

    /// Makes the best move or swap of `unit`, if any lowers the count error.
    bool improve(Unit unit, std::span<Unit const> partners, std::span<double const> squares) {
        Part const from = tally_.labels()[unit];
        double const square = cost_of_moving(unit);
        double best = -1e-9 * square;  // past rounding, so that the search cannot cycle
        Part best_part = unassigned;
        Unit best_partner = unit;
        std::vector<double> moves(problem_.parts());
        for (Part to = 0; to < static_cast<Part>(moves.size()); ++to) {
            moves[to] = tally_.slope(unit, to) + square;
            if (moves[to] < best && !tally_.is_alone(unit)) {
                best = moves[to];
                best_part = to;
            }
        }
        for (std::size_t i = 0; i < partners.size(); ++i) {
            Part const to = tally_.labels()[partners[i]];
            double const change = moves[to] + tally_.slope(partners[i], from) + squares[i] -
                                  2 * overlap(problem_, unit, partners[i]);
            if (to != from && change < best) {
                best = change;
                best_partner = partners[i];
            }
        }
        work_ += (moves.size() + partners.size()) * problem_.units().portions(unit).size();
        if (best_partner != unit) {
            tally_.swap_parts(unit, best_partner);
        } else if (best_part != unassigned) {
            tally_.move(unit, best_part);
        }
        return best_partner != unit || best_part != unassigned;
    }

    void descend() {
        for (bool improved = true; improved && work_ < budget_ && tally_.count_error() > 0;) {
            improved = false;
            work_ += problem_.quotas().values().size();
            // Small units first: moving them does least to the balance of the parts.
            auto units = candidates();
            std::ranges::stable_sort(units, {},
                                     [&](Unit unit) { return problem_.units().size(unit); });
            std::vector<double> squares(units.size());
            std::ranges::transform(units, squares.begin(),
                                   [&](Unit unit) { return cost_of_moving(unit); });
            for (std::size_t i = 0; i < units.size() && work_ < budget_; ++i) {
                if (tally_.is_surplus(units[i]) && improve(units[i], units, squares)) {
                    improved = true;
                }
            }
            report_progress(problem_.task().execution, 0);
        }
    }

    /// With few units, single moves and swaps can stop far from the quotas. So move some at random
    /// and descend again, until the count error is too small to be worth the loss of balance.
    void escape_local_minima() {
        constexpr int restarts = 300;
        constexpr double tolerance = 0.002;
        double const enough = count_error_at(problem_, tolerance);
        Tally best = tally_;
        for (int restart = 0; restart < restarts && work_ < budget_ && best.count_error() > enough;
             ++restart) {
            for (int i = 0; i < 3; ++i) {
                Unit const unit = free_[random_.below(free_.size())];
                if (tally_.is_alone(unit)) {
                    tally_.swap_parts(unit, free_[random_.below(free_.size())]);
                } else {
                    tally_.move(unit, static_cast<Part>(random_.below(problem_.parts())));
                }
            }
            descend();
            if (tally_.count_error() < best.count_error()) {
                best = tally_;
            } else {
                tally_ = best;
            }
        }
    }

    Problem const& problem_;
    double least_gain_;
    Tally tally_;
    Random random_;
    std::vector<Unit> free_;
    std::size_t budget_;
    std::size_t work_ = 0;
};

}  // namespace

void fit_to_quotas(Problem const& problem, Labels& labels) {
    labels = Fitter(problem, std::move(labels), 0).fit().labels();
    give_each_part_each_stratum(problem, labels);
}

void refit_gently(Problem const& problem, Labels const& fitted, Labels& labels) {
    // A swap of two units of this size is made only if it comes a row nearer to the quotas. Larger
    // units must gain more, since moving them does more harm to the balance.
    double const small = std::max(30.0, static_cast<double>(problem.task().points.rows()) / 1000);
    constexpr double tolerance = 0.01;
    double const allowed =
        2 * Tally(problem, fitted).count_error() + count_error_at(problem, tolerance);
    Fitter fitter(problem, std::move(labels), 1 / (2 * small * small));
    Tally const& tally = fitter.refit();
    labels = tally.count_error() <= allowed ? tally.labels() : fitted;
    give_each_part_each_stratum(problem, labels);
}

void meet_missed_quotas(Problem const& problem, Labels& labels) {
    if (problem.count_misses(problem.conclude(labels)) > 0) {
        Labels const drawn = labels;
        refit_gently(problem, drawn, labels);
    }
}

}  // namespace epitome::detail
