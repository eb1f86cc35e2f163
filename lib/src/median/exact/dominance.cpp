#include "median/exact/dominance.hpp"

#include <algorithm>
#include <array>
#include <span>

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
    auto const survey_chunk = [&](VoteTally& tally, std::size_t source, std::size_t last) {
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

/// Enters the sources' best pairs that end in the targets [first, last).
void enter_claims(Leaders const& leaders, std::size_t first, std::size_t last,
                  LargeVector<Claim>& claims) {
    constexpr std::size_t batch = 128;
    std::array<std::size_t, batch> claimants;
    for (std::size_t from = 0; from < leaders.target.size(); from += batch) {
        std::size_t count = 0;
        for (std::size_t source = from; source < std::min(from + batch, leaders.target.size());
             ++source) {
            claimants[count] = source;
            count += leaders.target[source] - first < last - first;
        }
        for (std::size_t const source : std::span(claimants).first(count)) {
            __builtin_prefetch(&claims[leaders.target[source]]);
        }
        for (std::size_t const source : std::span(claimants).first(count)) {
            Gain const gain = leaders.best[source];
            claims[leaders.target[source]].challenge(gain, gain - leaders.second[source]);
        }
    }
}

/// Also fills `leading` with each source's best pair, and its gain as the source's dual.
LargeVector<Claim> claims_of(Ballots const& ballots, GainRule const& rule, ExactMedian& leading,
                             Execution const& execution) {
    LargeVector<Gain> second(ballots.sources);
    Leaders const leaders{leading.correspondence, leading.certificate.source_duals, second};
    auto const rivals = survey(ballots, rule, leaders, execution);
    Claim const unclaimed{0, 0, lone_vote_gain(ballots, rule)};
    LargeVector<Claim> claims(ballots.targets);
    // Each thread owns a range of targets, so that none needs a lock.
    std::size_t const ranges =
        std::min<std::size_t>(thread_count(execution), chunk_count(claims.size()));
    parallel_for(ranges, {execution.threads}, [&](std::size_t range, int) {
        std::size_t const first = claims.size() * range / ranges;
        std::size_t const last = claims.size() * (range + 1) / ranges;
        std::fill(claims.begin() + first, claims.begin() + last, unclaimed);
        enter_claims(leaders, first, last, claims);
    });
    for (auto const& chunk : rivals) {
        for (auto const [target, gain] : chunk) {
            claims[target].rival = std::max(claims[target].rival, gain);
        }
    }
    return claims;
}

/// Splits the gain of each dominant pair with its target, and unmatches the other sources.
void keep_dominant(LargeVector<Claim> const& claims, std::span<Element> images,
                   std::span<Gain> gains) {
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (i + prefetch_distance < images.size()) {
            __builtin_prefetch(claims.data() + std::max(images[i + prefetch_distance], 0));
        }
        if (images[i] != unmatched) {
            Claim const& claim = claims[images[i]];
            bool const own = claim.gain == gains[i];
            bool const kept = claim.dominant() & own;  // No branch: neither is predictable.
            gains[i] -= kept * claim.rival;
            images[i] = kept ? images[i] : unmatched;
        }
    }
}

void list_open_sources(Reduction& reduction) {
    auto const& images = reduction.settled.correspondence;
    auto& duals = reduction.settled.certificate.source_duals;
    reduction.sources.resize(images.size());
    std::size_t count = 0;
    Gain max_gain = 0;
    for (std::size_t source = 0; source < images.size(); ++source) {
        Gain const open_gain = (images[source] == unmatched) * duals[source];
        duals[source] -= open_gain;
        max_gain = std::max(max_gain, open_gain);
        reduction.sources[count] = static_cast<Element>(source);
        count += open_gain > 0;
    }
    reduction.sources.resize(count);
    reduction.max_gain = max_gain;
}

void settle_targets(LargeVector<Claim> const& claims, Reduction& reduction) {
    auto& duals = reduction.settled.certificate.target_duals;
    duals.resize(claims.size());
    reduction.targets.resize(claims.size());
    std::size_t count = 0;
    for (std::size_t target = 0; target < claims.size(); ++target) {
        bool const settled = claims[target].dominant();
        duals[target] = settled * claims[target].rival;
        reduction.targets[count] = static_cast<Element>(target);
        count += !settled;
    }
    reduction.targets.resize(count);
}

}  // namespace

Reduction settle_dominant_pairs(Ballots const& ballots, GainRule const& rule,
                                Execution const& execution) {
    Reduction reduction;
    auto& images = reduction.settled.correspondence;
    auto& gains = reduction.settled.certificate.source_duals;
    Execution const silent{.threads = ballots.sources > chunk_size ? execution.threads : 1};
    parallel_for(2, silent, [&](std::size_t which, int) {
        (which == 0 ? images : gains).resize(ballots.sources);
    });
    auto const claims = claims_of(ballots, rule, reduction.settled, execution);
    parallel_for(chunk_count(ballots.sources), silent, [&](std::size_t chunk, int) {
        std::size_t const first = chunk * chunk_size;
        std::size_t const size = std::min(chunk_size, ballots.sources - first);
        keep_dominant(claims, std::span(images).subspan(first, size),
                      std::span(gains).subspan(first, size));
    });
    parallel_for(2, silent, [&](std::size_t side, int) {
        side == 0 ? list_open_sources(reduction) : settle_targets(claims, reduction);
    });
    return reduction;
}

}  // namespace epitome::detail
