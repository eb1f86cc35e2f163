#include "split/constraints/random_rounding.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace epitome::detail {
namespace {

/// Rounds a table of fractions whose rows and columns add up to whole numbers.
///
/// Strata and parts are the nodes of a graph, and each fractional entry is an edge. The edges seen
/// so far are kept as a forest. When a new edge closes a cycle, an amount is added to every second
/// entry on it and taken from the others. That keeps all sums, and makes an entry whole.
class CycleRounder {
public:
    CycleRounder(Counts& numerators, std::size_t denominator, Random& random)
        : numerators_(numerators),
          denominator_(denominator),
          random_(random),
          parents_(numerators.rows() + numerators.columns(), no_parent) {}

    void add_edge(std::size_t stratum, std::size_t part) {
        std::size_t const part_node = numerators_.rows() + part;
        if (is_whole(stratum, part_node)) {
            return;
        }
        make_root(stratum);
        path_.clear();
        for (auto node = part_node; node != no_parent; node = parents_[node]) {
            path_.push_back(node);
        }
        if (path_.back() == stratum) {
            shift_along_cycle();
        }
        if (!is_whole(stratum, part_node)) {
            parents_[stratum] = part_node;
        }
    }

private:
    static constexpr std::size_t no_parent = std::numeric_limits<std::size_t>::max();

    std::size_t& entry(std::size_t a, std::size_t b) {
        return numerators_(std::min(a, b), std::max(a, b) - numerators_.rows());
    }
    std::size_t& cycle_entry(std::size_t i) {
        return entry(path_[i], path_[(i + 1) % path_.size()]);
    }
    bool is_whole(std::size_t a, std::size_t b) { return entry(a, b) % denominator_ == 0; }

    void make_root(std::size_t node) {
        for (auto child = no_parent; node != no_parent;) {
            auto const parent = std::exchange(parents_[node], child);
            child = std::exchange(node, parent);
        }
    }

    void shift_along_cycle() {
        // The longest steps that raise the entries at even places, or lower them.
        std::size_t up = denominator_;
        std::size_t down = denominator_;
        for (std::size_t i = 0; i < path_.size(); ++i) {
            std::size_t const fraction = cycle_entry(i) % denominator_;
            up = std::min(up, i % 2 == 0 ? denominator_ - fraction : fraction);
            down = std::min(down, i % 2 == 0 ? fraction : denominator_ - fraction);
        }
        // These odds make the expected change 0.
        bool const goes_up = random_.below(up + down) < down;
        std::size_t const step = goes_up ? up : down;
        for (std::size_t i = 0; i < path_.size(); ++i) {
            std::size_t& value = cycle_entry(i);
            value = (i % 2 == 0) == goes_up ? value + step : value - step;
            if (value % denominator_ == 0) {
                parents_[path_[i]] = no_parent;
            }
        }
    }

    Counts& numerators_;
    std::size_t denominator_;
    Random& random_;
    std::vector<std::size_t> parents_;
    std::vector<std::size_t> path_;
};

std::vector<std::size_t> strata_by_mean_place(Strata const& strata, std::span<Row const> order) {
    std::vector<std::size_t> places(strata.count());
    for (std::size_t place = 0; place < order.size(); ++place) {
        places[strata.of(order[place])] += place;
    }
    std::vector<std::size_t> sorted(strata.count());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted, {}, [&](auto s) { return places[s] / strata.size(s); });
    return sorted;
}

}  // namespace

Counts round_at_random(std::span<std::size_t const> line_rows,
                       std::span<std::size_t const> part_rows, std::span<std::size_t const> order,
                       Random& random) {
    std::size_t const rows = std::reduce(part_rows.begin(), part_rows.end());
    Counts counts(line_rows.size(), part_rows.size());
    if (rows == 0) {
        return counts;
    }
    CycleRounder rounder(counts, rows, random);
    for (std::size_t const line : order) {
        for (std::size_t part = 0; part < part_rows.size(); ++part) {
            counts(line, part) = line_rows[line] * part_rows[part];
            rounder.add_edge(line, part);
        }
    }
    for (std::size_t& count : counts.values()) {
        count /= rows;
    }
    return counts;
}

Counts draw_quotas(Problem const& problem, std::span<Row const> order, Random& random) {
    Strata const& strata = problem.strata();
    if (strata.count() == 1 || problem.has_fixed_rows()) {
        return problem.quotas();
    }
    std::vector<std::size_t> sizes(strata.count());
    for (std::size_t stratum = 0; stratum < sizes.size(); ++stratum) {
        sizes[stratum] = strata.size(stratum);
    }
    return round_at_random(sizes, problem.sizes(), strata_by_mean_place(strata, order), random);
}

}  // namespace epitome::detail
