#include "split/methods/design/enrolment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

/// The chance that the next row joins a side that has `held` of the `rows` so far.
double tunnel_chance(double held, double rows, double share, double slack) {
    constexpr double noise = 1e-9;
    double const below = std::floor(rows * share + noise);
    double const fraction = std::max(0.0, rows * share - below);
    if (held <= below - slack) {
        return held < below - slack ? 1 : share / (1 - fraction);
    }
    if (held > below + slack) {
        return held > below + slack + 1 || fraction < noise ? 0 : (fraction + share - 1) / fraction;
    }
    return share;
}

/// Keeps the parts that pass the test, unless none does.
template <class Test>
void prefer(Labels& parts, Test test) {
    if (std::ranges::any_of(parts, test)) {
        std::erase_if(parts, std::not_fn(test));
    }
}

class Enrolment {
public:
    Enrolment(Problem const& problem, ApartSets const& sets, bool balances)
        : problem_(problem),
          units_(problem.units()),
          slack_(static_cast<double>(problem.options().slack)),
          sets_(sets_of_units(sets, units_of_rows(units_, problem.task().points.rows()))),
          // One seed serves a whole trial, so the draws must differ with the table's length.
          random_(derive_key(problem.task().seed, problem.task().points.rows())),
          labels_(units_.pins()),
          held_(problem.strata().count(), problem.parts()),
          sizes_(problem.parts()),
          sums_(problem.parts(), balances ? units_.columns() : 0) {
        for (Part part = 0; part < static_cast<Part>(problem.parts()); ++part) {
            by_share_[problem.options().shares[part]].push_back(part);
        }
        for (Unit const unit : units_.shuffled(random_.bits(), {1})) {
            if (labels_[unit] == unassigned) {
                waiting_.push_back(unit);
            } else {
                count(unit);
            }
        }
    }

    Labels const& draw() {
        for (; !waiting_.empty(); waiting_.pop_back()) {
            labels_[waiting_.back()] = draw_part(waiting_.back());
            count(waiting_.back());
        }
        return labels_;
    }

    /// The draw keeps each part nearer to its share than this many rows.
    [[nodiscard]] double reach() const {
        return (1 + 2 * slack_) *
               static_cast<double>(held_.rows() * std::max<std::size_t>(1, by_share_.size() - 1));
    }

private:
    void count(Unit unit) {
        Part const part = labels_[unit];
        for (std::size_t i = 0; i < units_.size(unit); ++i) {
            Row const row = units_.row(unit, i);
            ++held_(problem_.strata().of(row), part);
            ++sizes_[part];
            for (std::size_t j = 0; j < sums_.columns(); ++j) {
                sums_(part, j) += problem_.task().points(row, j);
            }
        }
    }

    /// Goes from the largest share down, and draws between each and all the smaller ones.
    Labels const& draw_share(std::span<double const> held) {
        double rows = std::accumulate(held.begin(), held.end(), 0.0);
        auto const& shares = problem_.options().shares;
        double shares_left = std::accumulate(shares.begin(), shares.end(), 0.0);
        auto entry = by_share_.begin();
        for (; std::next(entry) != by_share_.end(); ++entry) {
            auto const& [each, parts] = *entry;
            double const share = each * static_cast<double>(parts.size());
            double own = 0;
            for (Part const part : parts) {
                own += held[part];
            }
            if (random_.uniform() < tunnel_chance(own, rows, share / shares_left, slack_)) {
                break;
            }
            rows -= own;
            shares_left -= share;
        }
        return entry->second;
    }

    /// The parts that must be filled now, or else those with the fewest of the unit's sets.
    [[nodiscard]] Labels open_parts(Unit unit) const {
        std::vector<std::size_t> met(problem_.parts());
        for (auto const& set : sets_) {
            for (Unit const other :
                 std::ranges::binary_search(set, unit) ? std::span(set) : std::span<Unit const>()) {
                if (labels_[other] != unassigned) {
                    ++met[labels_[other]];
                }
            }
        }
        Labels parts(problem_.parts());
        std::iota(parts.begin(), parts.end(), 0);
        if (std::ranges::count(sizes_, 0) >= std::ssize(waiting_)) {
            prefer(parts, [&](Part part) { return sizes_[part] == 0; });
        }
        prefer(parts, [&, least = std::ranges::min(met)](Part part) { return met[part] == least; });
        return parts;
    }

    /// The part whose mean lies farthest on the other side of the table's from the unit.
    [[nodiscard]] Part most_in_need_of(Unit unit, Labels const& parts) const {
        double const rows = std::max(1.0, std::accumulate(sizes_.begin(), sizes_.end(), 0.0));
        std::vector<double> likeness(problem_.parts());
        for (std::size_t j = 0; j < sums_.columns(); ++j) {
            double mean = 0;
            for (std::size_t part = 0; part < problem_.parts(); ++part) {
                mean += sums_(part, j) / rows;
            }
            for (Part const part : parts) {
                likeness[part] +=
                    (units_.position(unit)[j] - mean) * (sums_(part, j) - sizes_[part] * mean);
            }
        }
        return std::ranges::min(parts, {}, [&](Part part) { return likeness[part]; });
    }

    Part draw_part(Unit unit) {
        constexpr double bias = 0.6;  // which gives the better of two parts 0.8, as is usual
        std::span<double const> const held = held_.row(problem_.strata().of(units_.row(unit, 0)));
        auto const& peers = draw_share(held);
        auto parts = open_parts(unit);
        prefer(parts, [&](Part part) { return std::ranges::binary_search(peers, part); });
        for (auto const counts : {held, std::span<double const>(sizes_)}) {
            auto const least =
                counts[std::ranges::min(parts, {}, [&](Part p) { return counts[p]; })];
            prefer(parts, [&](Part part) { return counts[part] <= least + 2 * slack_; });
        }
        random_.shuffle(parts);
        return random_.uniform() < bias ? most_in_need_of(unit, parts) : parts.front();
    }

    Problem const& problem_;
    Units const& units_;
    double slack_;
    ApartSets sets_;
    Random random_;
    Labels labels_;
    std::map<double, Labels, std::greater<>> by_share_;
    std::vector<Unit> waiting_;
    Matrix<double> held_;  ///< Rows, by stratum and part.
    std::vector<double> sizes_;
    Matrix<double> sums_;  ///< Parts by columns. It has no columns if the means do not count.
};

}  // namespace

bool has_few_new_rows(SplitOptions const& options) {
    auto const new_rows = std::ranges::count(options.fixed, unassigned);
    return new_rows < std::ssize(options.fixed) && new_rows <= std::ssize(options.shares);
}

Split enrol(Problem const& problem, ApartSets const& sets, bool balances) {
    Enrolment enrolment(problem, sets, balances);
    auto split = problem.conclude(enrolment.draw());
    auto const& shares = problem.options().shares;
    double const rows_per_share = static_cast<double>(split.labels.size()) /
                                  std::accumulate(shares.begin(), shares.end(), 0.0);
    // Sizes that the draw itself allows are no fault.
    if (std::ranges::equal(split.sizes, shares, [&](std::size_t size, double share) {
            return std::abs(static_cast<double>(size) - share * rows_per_share) < enrolment.reach();
        })) {
        split.warnings.clear();
        if (problem.units().torn_sets() > 0) {
            split.warnings.push_back(torn_sets_warning(problem.units().torn_sets()));
        }
    }
    return split;
}

Labels fixed_and_drawn(Problem const& problem) {
    constexpr std::size_t few = 100;
    constexpr std::size_t most_drawn = 11;
    Units const& units = problem.units();
    auto pins = units.pins();
    if (std::size_t const free = std::ranges::count(pins, unassigned); free <= few) {
        Random random(derive_key(problem.task().seed, problem.task().points.rows()));
        auto order = units.shuffled(random.bits(), {1});
        auto const dealt = problem.deal(order);
        std::erase_if(order, [&](Unit unit) { return pins[unit] != unassigned; });
        random.shuffle(order);
        for (Unit const unit : std::span(order).first(std::min(most_drawn, (3 * free + 2) / 5))) {
            pins[unit] = dealt[unit];
        }
    }
    return units.labels_of_rows(std::move(pins));
}

}  // namespace epitome::detail
