#include "median/exact/dominance.hpp"

#include <algorithm>
#include <utility>

#include "median/exact/large_vector.hpp"
#include "median/exact/tally.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t prefetch_distance = 24;

/// The best pair at a target among those that are the best of their source.
struct Claim {
    Gain gain;
    Gain lead;   ///< Over its source's next best pair.
    Gain rival;  ///< No other pair at the target gains more.

    void challenge(Gain other_gain, Gain other_lead) {
        rival = std::max(rival, std::min(gain, other_gain));
        lead = other_gain > gain ? other_lead : lead;
        gain = std::max(gain, other_gain);
    }

    [[nodiscard]] bool dominant() const { return (gain > rival) & (lead >= rival); }
};

struct Rival {
    Element target;
    Gain gain;
};

/// No pair with one ballot behind it gains more. Taking that for granted as each target's rival
/// spares a random access for each of these pairs, which are most of all.
Gain lone_vote_gain(Ballots const& ballots, GainRule const& rule) {
    return std::max(rule.per_vote * std::ranges::max(ballots.weights) - rule.fixed_charge, 0);
}

/// Fills `leaders`, and returns by chunk the other pairs that gain more than a lone vote.
std::vector<std::vector<Rival>> survey(Ballots const& ballots, GainRule const& rule,
                                       Leaders leaders, Execution const& execution) {
    Gain const lone_vote = lone_vote_gain(ballots, rule);
    std::vector<std::vector<Rival>> rivals(chunk_count(ballots.sources));
    auto const survey_chunk = [&](Tally& tally, std::size_t source, std::size_t last) {
        auto& found = rivals[source / chunk_size];
        while (source < last) {
            std::size_t const size = tally.count_from(source);
            tally.find_leaders({leaders.target.subspan(source, size),
                                leaders.best.subspan(source, size),
                                leaders.second.subspan(source, size)});
            for (std::size_t column = 0; column < size; ++column, ++source) {
                if (leaders.second[source] <= lone_vote) {
                    continue;
                }
                for (std::size_t ballot = 0; ballot < ballots.size(); ++ballot) {
                    Rival const rival{tally.candidate(ballot, column), tally.gain(ballot, column)};
                    if (rival.gain > lone_vote && rival.target != unmatched &&
                        rival.target != leaders.target[source]) {
                        found.push_back(rival);
                    }
                }
            }
        }
    };
    tally_chunks(ballots, rule, ballots.sources, execution, survey_chunk);
    return rivals;
}

/// Entry y + 1 is the claim on target y. Entry 0 takes those of `unmatched`, which gain nothing.
LargeVector<Claim> claims_of(Ballots const& ballots, GainRule const& rule, ExactMedian& leading,
                             Execution const& execution) {
    LargeVector<Gain> second(ballots.sources);
    Leaders const leaders{leading.correspondence, leading.certificate.source_duals, second};
    auto const rivals = survey(ballots, rule, leaders, execution);
    LargeVector<Claim> claims(ballots.targets + 1, {0, 0, lone_vote_gain(ballots, rule)});
    for (auto const& chunk : rivals) {
        for (auto const [target, gain] : chunk) {
            claims[target + 1].rival = std::max(claims[target + 1].rival, gain);
        }
    }
    for (std::size_t source = 0; source < ballots.sources; ++source) {
        if (source + prefetch_distance < ballots.sources) {
            __builtin_prefetch(&claims[leaders.target[source + prefetch_distance] + 1]);
        }
        Gain const gain = leaders.best[source];
        claims[leaders.target[source] + 1].challenge(gain, gain - second[source]);
    }
    return claims;
}

/// Keeps of each source's best pair and its gain, which `reduction.settled` holds, the dominant.
void settle_sources(LargeVector<Claim> const& claims, Reduction& reduction) {
    auto& images = reduction.settled.correspondence;
    auto& duals = reduction.settled.certificate.source_duals;
    reduction.sources.reserve(images.size());
    for (std::size_t source = 0; source < images.size(); ++source) {
        if (source + prefetch_distance < images.size()) {
            __builtin_prefetch(&claims[images[source + prefetch_distance] + 1]);
        }
        Claim const& claim = claims[images[source] + 1];
        if (claim.dominant() & (claim.gain == duals[source])) {
            duals[source] -= claim.rival;
        } else if (images[source] != unmatched) {
            images[source] = unmatched;
            reduction.max_gain = std::max(reduction.max_gain, std::exchange(duals[source], 0));
            reduction.sources.push_back(static_cast<Element>(source));
        }
    }
}

void settle_targets(LargeVector<Claim> const& claims, Reduction& reduction) {
    auto& duals = reduction.settled.certificate.target_duals;
    duals.resize(claims.size() - 1);
    reduction.targets.reserve(duals.size());
    for (std::size_t target = 0; target < duals.size(); ++target) {
        if (Claim const& claim = claims[target + 1]; claim.dominant()) {
            duals[target] = claim.rival;
        } else {
            reduction.targets.push_back(static_cast<Element>(target));
        }
    }
}

}  // namespace

Reduction settle_dominant_pairs(Ballots const& ballots, GainRule const& rule,
                                Execution const& execution) {
    Reduction reduction;
    reduction.settled.correspondence.resize(ballots.sources);
    reduction.settled.certificate.source_duals.resize(ballots.sources);
    auto const claims = claims_of(ballots, rule, reduction.settled, execution);
    parallel_for(2, {.threads = ballots.sources > chunk_size ? execution.threads : 1},
                 [&](std::size_t side, int) {
                     (side == 0 ? settle_sources : settle_targets)(claims, reduction);
                 });
    return reduction;
}

}  // namespace epitome::detail
