#include "split/constraints/slots.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

namespace epitome::detail {
namespace {

/// A rough model of the energy of an optimised sample, as a share of a random sample's.
double energy_left(double rows) {
    return 1 / std::cbrt(std::max(1.0, rows));
}

/// The worst part's expected energy. A part's variance under a random split has two terms: which
/// rows enter the slots, and which slots the part gets. Each stage leaves a share of its term.
double expected_energy(std::span<std::size_t const> sizes, SlotCounts const& counts,
                       std::size_t slot_rows) {
    constexpr double runs_over_swaps = 2;
    auto const rows = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    auto const slots = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    double const in_slots = slots * static_cast<double>(slot_rows);
    double worst = 0;
    for (std::size_t part = 0; part < sizes.size(); ++part) {
        auto const size = static_cast<double>(sizes[part]);
        double const chance = static_cast<double>(counts[part]) / slots;
        double const by_slots = in_slots * chance * (1 - chance) / (size * (1 - size / rows));
        double const drawn = counts[part] == 0 ? size : std::min(in_slots, rows - in_slots);
        worst = std::max(worst, by_slots * energy_left(static_cast<double>(slot_rows)) +
                                    (1 - by_slots) * runs_over_swaps * energy_left(drawn));
    }
    return worst;
}

}  // namespace

SlotCounts choose_slots(std::span<std::size_t const> sizes) {
    constexpr std::size_t most_slots = 16;  // beyond which the swap kernel is much slower
    constexpr std::size_t most_sizes_tried = 8;
    std::size_t const limit = std::max(most_slots, sizes.size());
    auto const largest = std::ranges::max_element(sizes) - sizes.begin();
    std::set<std::size_t> const distinct(sizes.begin(), sizes.end());
    // One slot for each part always fits.
    SlotCounts best(sizes.size(), 1);
    double least = expected_energy(sizes, best, *distinct.begin());
    auto size = distinct.begin();
    for (std::size_t tried = 0; tried < std::min(most_sizes_tried, distinct.size()); ++tried) {
        for (std::size_t pieces = 1; pieces <= std::min(most_slots, *size); ++pieces) {
            std::size_t const slot_rows = *size / pieces;
            SlotCounts counts(sizes.size());
            std::ranges::transform(sizes, counts.begin(), [&](auto n) { return n / slot_rows; });
            std::size_t const others = std::reduce(counts.begin(), counts.end()) - counts[largest];
            if (others == 0 || others >= limit) {
                continue;
            }
            counts[largest] = std::min(counts[largest], limit - others);
            if (double const energy = expected_energy(sizes, counts, slot_rows); energy < least) {
                least = energy;
                best = counts;
            }
        }
        ++size;
    }
    return best;
}

Labels draw_slots(SlotCounts const& counts, Random& random) {
    Labels parts;
    for (std::size_t part = 0; part < counts.size(); ++part) {
        parts.insert(parts.end(), counts[part], static_cast<Part>(part));
    }
    random.shuffle(parts);
    return parts;
}

void exchange_equal_parts(Problem const& problem, Random& random, Labels& labels) {
    std::map<double, Labels> by_share;
    for (std::size_t part = 0; part < problem.parts(); ++part) {
        by_share[problem.units().are_rows() ? static_cast<double>(problem.sizes()[part])
                                            : problem.shares()[part]]
            .push_back(static_cast<Part>(part));
    }
    Labels renamed(problem.parts());
    for (auto const& [share, parts] : by_share) {
        auto shuffled = parts;
        random.shuffle(shuffled);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            renamed[parts[i]] = shuffled[i];
        }
    }
    for (Part& label : labels) {
        label = renamed[label];
    }
}

}  // namespace epitome::detail
