/// Rankings' distances and medians straight from their definitions.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/ranking/mallows.hpp"
#include "epitome/ranking/ranking_median.hpp"

namespace epitome::test {

using Positions = std::vector<Element>;

/// +1 if a is before b, −1 if after, and 0 for a tie. An unranked item is last.
inline int side_of(Positions const& positions, std::size_t a, std::size_t b) {
    auto const at = [&](std::size_t item) { return static_cast<unsigned>(positions[item]); };
    return (at(a) < at(b) ? 1 : 0) - (at(b) < at(a) ? 1 : 0);
}

inline bool speaks_of(Positions const& input, std::size_t a, std::size_t b, Unranked unranked) {
    int const ranked = (input[a] != unmatched ? 1 : 0) + (input[b] != unmatched ? 1 : 0);
    return ranked >= (unranked == Unranked::last ? 1 : 2);
}

/// From 1.
inline double mid_rank(Positions const& positions, std::size_t item) {
    double rank = 0.5;
    for (std::size_t other = 0; other < positions.size(); ++other) {
        rank += (1 + side_of(positions, other, item)) / 2.0;
    }
    return rank;
}

inline double defined_distance(Positions const& input, Positions const& median,
                               RankingOptions const& options) {
    auto const items = static_cast<double>(input.size());
    double const ranked = items - static_cast<double>(std::ranges::count(input, unmatched));
    double sum = 0;
    for (std::size_t a = 0; a < input.size(); ++a) {
        if (options.distance == "kendall") {
            for (std::size_t b = 0; b < a; ++b) {
                if (speaks_of(input, a, b, options.unranked)) {
                    sum += std::abs(side_of(input, a, b) - side_of(median, a, b)) / 2.0;
                }
            }
        } else if (options.unranked == Unranked::last) {
            sum += std::abs(mid_rank(input, a) - mid_rank(median, a));
        } else if (input[a] != unmatched) {
            double const spread =
                std::round((2 * mid_rank(input, a) - 1) * items / ranked) / 2 + 0.5;
            sum += std::abs(spread - mid_rank(median, a));
        }
    }
    return sum;
}

inline double defined_sod(RankingSet const& inputs, Positions const& median,
                          RankingOptions const& options) {
    double sum = 0;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        sum += static_cast<double>(inputs.weights()[k]) *
               defined_distance(inputs[k].positions(inputs.items()), median, options);
    }
    return sum;
}

/// Every ranking of all items, as positions.
inline std::vector<Positions> all_rankings(std::size_t items, bool ties) {
    std::vector<Positions> all;
    Positions positions(items);
    for (std::size_t digit = 0; digit < items;) {
        auto const is_right = [&](Element position) {
            auto const before =
                std::ranges::count_if(positions, [&](auto p) { return p < position; });
            return before == position && (ties || std::ranges::count(positions, position) == 1);
        };
        if (std::ranges::all_of(positions, is_right)) {
            all.push_back(positions);
        }
        for (digit = 0; digit < items && ++positions[digit] == std::ssize(positions); ++digit) {
            positions[digit] = 0;
        }
    }
    return all;
}

struct Optima {
    double sod = HUGE_VAL;
    std::vector<bool> certain;
};

template <class Cost>
Optima optima_among(std::vector<Positions> const& candidates, Cost const& cost) {
    Optima optima;
    Positions const* first = nullptr;
    for (auto const& candidate : candidates) {
        auto const sod = static_cast<double>(cost(candidate));
        if (sod < optima.sod) {
            optima = {sod, std::vector<bool>(candidate.size(), true)};
            first = &candidate;
        }
        for (std::size_t item = 0; sod == optima.sod && item < candidate.size(); ++item) {
            optima.certain[item] = optima.certain[item] && candidate[item] == (*first)[item];
        }
    }
    return optima;
}

/// A few weighted inputs whose disorder, ties and gaps vary with the seed.
inline RankingSet varied_rankings(std::size_t items, std::uint64_t seed) {
    Random random(seed);
    auto const drawn =
        mallows_rankings(items, 1 + random.below(7), seed,
                         {.dispersion = random.below(2) == 0 ? 1 : 0.7,
                          .missing_share = 0.2 * static_cast<double>(random.below(3)),
                          .top = random.below(2) * random.below(items),
                          .tie_share = 0.3 * static_cast<double>(random.below(3))});
    std::vector<Ranking> rankings;
    std::vector<Weight> weights;
    for (std::size_t k = 0; k < drawn.inputs.size(); ++k) {
        rankings.push_back(drawn.inputs[k]);
        weights.push_back(1 + static_cast<Weight>(random.below(1 + seed % 3)));
    }
    return {rankings, items, weights};
}

}  // namespace epitome::test
