#include "consensus/selection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "median/exact/auction.hpp"

namespace epitome::detail {
namespace {

using Flags = std::vector<std::uint8_t>;

Flags pairs_above(std::span<double const> probabilities, double cut) {
    Flags kept(probabilities.size());
    std::ranges::transform(probabilities, kept.begin(), [cut](double p) { return p > cut; });
    return kept;
}

Flags matching_above(Candidates const& candidates, std::span<double const> probabilities,
                     std::vector<bool> const& barred, double cut, Execution const& execution) {
    constexpr int gain_bits = 21;
    constexpr double gain_scale = 1 << (gain_bits - 1);
    GainGraph<std::uint64_t> graph{candidates.elements[1],
                                   gain_bits,
                                   LargeVector<std::size_t>(candidates.elements[0] + 1, 0),
                                   {}};
    for (std::size_t pair = 0; pair < candidates.size(); ++pair) {
        if (probabilities[pair] > cut && !barred[pair]) {
            auto const gain = std::ceil((probabilities[pair] - cut) * gain_scale);
            graph.edges.push_back(
                graph.edge(candidates.pairs[pair].target, static_cast<Gain>(gain)));
            ++graph.starts[candidates.pairs[pair].source + 1];
        }
    }
    std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
    auto const lots = auction(graph, execution);
    Flags kept(candidates.size());
    for (std::size_t pair = 0; pair < kept.size(); ++pair) {
        kept[pair] =
            lots[candidates.pairs[pair].target].holder == candidates.pairs[pair].source ? 1 : 0;
    }
    return kept;
}

}  // namespace

ExpectedAccuracy expected_accuracy(std::size_t pairs, double hits, double true_pairs) {
    if (hits <= 0) {
        return {pairs};
    }
    auto const size = static_cast<double>(pairs);
    return {pairs, hits / size, std::min(1.0, hits / true_pairs), 2 * hits / (size + true_pairs)};
}

std::vector<bool> rivals_of_confirmed(Candidates const& candidates) {
    std::vector<bool> barred(candidates.size());
    for (int const side : {0, 1}) {
        std::vector<bool> taken(candidates.elements[side]);
        for (std::size_t i = 0; i < barred.size(); ++i) {
            if (candidates.pairs[i].verdict != Verdict::yes) {
                continue;
            }
            auto const& pair = candidates.pairs[i];
            if (taken[end_of(pair, side)]) {
                throw InputError(fmt::format("two pairs of the {} {} have the verdict yes, which ",
                                             side == 0 ? "source" : "target", end_of(pair, side)) +
                                 mention("one-to-one") + " forbids");
            }
            taken[end_of(pair, side)] = true;
        }
        for (std::size_t i = 0; i < barred.size(); ++i) {
            auto const& pair = candidates.pairs[i];
            barred[i] = barred[i] ||
                        (taken[end_of(pair, side)] && candidates.pairs[i].verdict != Verdict::yes);
        }
    }
    return barred;
}

KeptPairs select_pairs(Candidates const& candidates, std::span<double const> probabilities,
                       double true_pairs, bool one_to_one, Execution const& execution) {
    auto const barred = one_to_one ? rivals_of_confirmed(candidates) : std::vector<bool>();

    auto const best_above = [&](double cut) {
        auto kept = one_to_one ? matching_above(candidates, probabilities, barred, cut, execution)
                               : pairs_above(probabilities, cut);
        std::size_t pairs = 0;
        double hits = 0;
        for (std::size_t pair = 0; pair < kept.size(); ++pair) {
            pairs += kept[pair];
            hits += kept[pair] * probabilities[pair];
        }
        return KeptPairs{std::move(kept), expected_accuracy(pairs, hits, true_pairs)};
    };
    // No F1 exceeds 1, so no cut exceeds 1/2. To start there saves the largest matchings.
    KeptPairs best = best_above(0.5);
    while (true) {
        KeptPairs next = best_above(best.accuracy.f1 / 2);
        if (next.accuracy.f1 <= best.accuracy.f1) {
            return best;
        }
        best = std::move(next);
    }
}

}  // namespace epitome::detail
