#include "consensus/evidence.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "consensus/kinship.hpp"
#include "consensus/variants.hpp"
#include "core/in_order.hpp"

namespace epitome::detail {
namespace {

/// The first guess for a pair of one voter, and the most for a pair of many.
constexpr double lone_guess = 0.1;
constexpr double surest_guess = 0.98;

/// A voter's most confident pair weighs this much more than its least, as a share of the middle.
constexpr double confidence_spread = 0.3;

/// Where the voters hardly agree, even a usual pair is doubtful.
constexpr double least_usual_support = 0.5;

/// Round values near the regressions that tests/bench/bench_consensus.py fits.
constexpr double per_log_support = 3.2;
constexpr double per_best_recall = 3.6;
constexpr double log_odds_in_doubt = -0.85;
constexpr double weight_of_doubt = 40;

void make_first_guess(Candidates& candidates, Kinship const& kinship, Execution const& execution) {
    std::vector<double> const sizes(candidates.voter_sizes.begin(), candidates.voter_sizes.end());
    std::vector<double> votes;
    std::vector<double> backing;
    for (auto const& added : novelties(candidates, kinship, sizes, execution)) {
        votes.push_back(std::accumulate(added.begin(), added.end(), 0.0));
        backing.push_back(1 - std::exp(1 - votes.back()));
    }
    std::array<LargeVector<double>, 2> most_votes;
    parallel_for(2, execution, [&](std::size_t side, int) {
        most_votes[side].assign(candidates.elements[side], 0);
        for (auto const& pair : candidates.pairs) {
            double& most = most_votes[side][end_of(pair, side)];
            most = std::max(most, votes[pair.coalition]);
        }
    });
    auto const guess = [&](std::size_t first, std::size_t last, int) {
        for (auto& pair : std::span(candidates.pairs).subspan(first, last - first)) {
            auto const c = pair.coalition;
            double const lead =
                votes[c] / std::max(most_votes[0][pair.source], most_votes[1][pair.target]);
            pair.probability =
                votes[c] > 0 ? lone_guess + (surest_guess - lone_guess) * backing[c] * lead : 0;
        }
    };
    for_each_chunk(candidates.size(), pairs_in_chunk, execution, guess);
}

/// The voters against the first guess. Half a pair is added, so that no rating is 0.
struct Ratings {
    Ratings(Candidates const& candidates, std::span<double const> true_by_coalition)
        : true_pairs(std::accumulate(true_by_coalition.begin(), true_by_coalition.end(), 0.0)) {
        auto const hits = candidates.by_voter(true_by_coalition);
        for (Voter voter = 0; voter < hits.size(); ++voter) {
            auto const size = static_cast<double>(candidates.voter_sizes[voter]);
            recall.push_back((hits[voter] + 0.5) / (true_pairs + 1));
            f1.push_back((2 * hits[voter] + 1) / (size + true_pairs + 2));
        }
    }

    double true_pairs;
    std::vector<double> recall;
    std::vector<double> f1;
};

/// The first guesses for the pairs of one source or target. Of equals, the first pair leads.
struct Contest {
    double best;
    float runner_up;
    std::uint32_t leaders;  ///< The coalition of the best pair.
};

using Contests = std::array<LargeVector<Contest>, 2>;

Contests contests_of(Candidates const& candidates, Execution const& execution) {
    Contests contests;
    parallel_for(2, execution, [&](std::size_t side, int) {
        contests[side].assign(candidates.elements[side], {});
        for (auto const& pair : candidates.pairs) {
            constexpr std::ptrdiff_t ahead = 32;
            __builtin_prefetch(&contests[side][end_of(
                (&pair)[std::min(ahead, &candidates.pairs.back() - &pair)], side)]);
            auto& [best, runner_up, leaders] = contests[side][end_of(pair, side)];
            // A mask, as no processor foresees which pair leads.
            std::uint32_t const leads = -static_cast<std::uint32_t>(pair.probability > best);
            leaders = (pair.coalition & leads) | (leaders & ~leads);
            runner_up = std::max(runner_up, static_cast<float>(std::min(best, pair.probability)));
            best = std::max(best, pair.probability);
        }
    });
    return contests;
}

/// Sums over the votes for one pair.
struct Support {
    double whole = 0;  ///< The votes' weights.
    double left = 0;   ///< The same, after each vote is shared with its rivals.
    double contradiction = 0;
    double rank = 0;
    double best_recall = 0;
};

/// The second step: from the voters' ratings to the odds of each pair.
class Weigher {
public:
    Weigher(Candidates const& candidates, Kinship const& kinship, Ratings const& ratings,
            Execution const& execution)
        : candidates_(candidates),
          ratings_(ratings),

          novelties_(novelties(candidates, kinship, ratings.f1, execution)),
          contests_(contests_of(candidates, execution)) {}

    [[nodiscard]] Support support_of(std::size_t pair) const {
        auto const& [source, target, guess, kept, verdict, coalition] = candidates_.pairs[pair];
        auto const& at_source = contests_[0][source];
        auto const& at_target = contests_[1][target];
        auto const& source_leaders = candidates_.coalitions[at_source.leaders];
        auto const& target_leaders = candidates_.coalitions[at_target.leaders];
        auto const voters = candidates_.voters_of(pair);
        Support support;
        for (std::size_t i = 0; i < voters.size(); ++i) {
            Voter const voter = voters[i];
            auto const [rank, own_rivals] = candidates_.vote(pair, i);
            double const contradiction =
                (at_source.best - guess) * static_cast<double>(!source_leaders.has(voter)) +
                (at_target.best - guess) * static_cast<double>(!target_leaders.has(voter));
            double const weight =
                novelties_[coalition][i] * ratings_.f1[voter] * (1 + confidence_spread * rank);
            support.whole += weight;
            support.left += weight / (1 + own_rivals + contradiction);
            support.contradiction += weight * contradiction;
            support.rank += weight * rank;
            support.best_recall = std::max(support.best_recall, ratings_.recall[voter]);
        }
        return support;
    }

    void prefetch(std::size_t pair) const {
        __builtin_prefetch(&contests_[1][candidates_.pairs[pair].target]);
    }

    [[nodiscard]] std::vector<PairFeatures> features(double usual_support) const {
        std::array counts{std::vector<int>(contests_[0].size()),
                          std::vector<int>(contests_[1].size())};
        for (auto const& pair : candidates_.pairs) {
            ++counts[0][pair.source];
            ++counts[1][pair.target];
        }
        std::vector<PairFeatures> all(candidates_.size());
        for (std::size_t pair = 0; pair < all.size(); ++pair) {
            Element const source = candidates_.pairs[pair].source;
            Element const target = candidates_.pairs[pair].target;
            auto const rival_in = [&](Contest const& at) {
                return at.best == candidates_.pairs[pair].probability ? at.runner_up
                                                                      : static_cast<float>(at.best);
            };
            if (auto const sums = support_of(pair); sums.whole > 0) {
                all[pair] = {
                    static_cast<float>(std::log(sums.left / usual_support)),
                    static_cast<float>(std::log(sums.left / sums.whole)),
                    static_cast<float>(sums.contradiction / sums.whole),
                    static_cast<float>(sums.rank / sums.whole),
                    std::max(rival_in(contests_[0][source]), rival_in(contests_[1][target])),
                    static_cast<float>(std::log(counts[0][source] + counts[1][target] - 1))};
            }
        }
        return all;
    }

private:
    Candidates const& candidates_;
    Ratings const& ratings_;

    std::vector<std::vector<double>> novelties_;
    Contests contests_;
};

/// The mean overlap of two voters of different families, where each family weighs the same.
double agreement_of_families(Candidates const& candidates, Matrix<double> const& agreement,
                             std::span<Voter const> families) {
    std::vector<double> members(families.size());
    for (Voter const family : families) {
        ++members[family];
    }
    double sum = 0;
    double weights = 0;
    for (Voter a = 0; a < families.size(); ++a) {
        for (Voter b = 0; b < a; ++b) {
            if (families[a] != families[b] && candidates.voter_sizes[a] > 0 &&
                candidates.voter_sizes[b] > 0) {
                double const weight = 1 / (members[families[a]] * members[families[b]]);
                sum += weight * agreement(a, b);
                weights += weight;
            }
        }
    }
    return weights > 0 ? sum / weights : 0;
}

/// Over the pairs of two or more families, the sum of the shares of a usual support that they lack.
double dissent_among(Candidates const& candidates, std::span<Voter const> families,
                     std::span<double const> supports, double usual) {
    std::vector<double> is_shared;
    for (auto const& coalition : candidates.coalitions) {
        auto const is_stranger = [&](Voter voter) {
            return families[voter] != families[coalition.voters.front()];
        };
        is_shared.push_back(std::ranges::any_of(coalition.voters, is_stranger) ? 1 : 0);
    }
    double lacking = 0;
    for (std::size_t pair = 0; pair < supports.size(); ++pair) {
        lacking +=
            is_shared[candidates.pairs[pair].coalition] * (usual - std::min(usual, supports[pair]));
    }
    return lacking / usual;
}

/// Gives `evidence`, which has the families, its odds and perhaps its features.
void weigh_pairs(Candidates const& candidates, Weigher const& weigher, double true_pairs,
                 ConsensusOptions const& options, Evidence& evidence) {
    constexpr std::size_t ahead = 16;
    auto& log_odds = evidence.log_odds;
    log_odds.resize(candidates.size());
    LargeVector<double> supports(candidates.size());
    auto const weigh = [&](std::size_t first, std::size_t last, int) {
        for (auto pair = first; pair < last; ++pair) {
            weigher.prefetch(std::min(pair + ahead, last - 1));
            auto const sums = weigher.support_of(pair);
            supports[pair] = sums.whole;
            log_odds[pair] = sums.whole > 0 ? per_log_support * std::log(sums.left) +
                                                  per_best_recall * sums.best_recall
                                            : 0;
        }
    };
    for_each_chunk(candidates.size(), pairs_in_chunk, stage_of(options.execution, 0.5, 0.7), weigh);
    // Some pair has a guess of at least `lone_guess`, unless there is no vote at all.
    true_pairs = std::max(true_pairs, lone_guess);
    double const usual = std::max(
        std::inner_product(
            supports.begin(), supports.end(), candidates.pairs.begin(), 0.0, std::plus(),
            [](double support, ConsensusPair const& pair) { return support * pair.probability; }) /
            true_pairs,
        least_usual_support);
    double const doubt = agreement_of_families(candidates, evidence.agreement, evidence.families) *
                         dissent_among(candidates, evidence.families, supports, usual) /
                         (true_pairs * std::sqrt(true_pairs));
    double const shift = -per_log_support * std::log(usual) - log_odds_in_doubt;
    double const trust = 1 / (1 + weight_of_doubt * doubt);
    for (double& odds : log_odds) {
        odds = log_odds_in_doubt + trust * (odds + shift);
    }
    if (options.review > 0 || !options.verdicts.empty()) {
        evidence.features = weigher.features(usual);
    }
}

}  // namespace

Evidence weigh_evidence(Candidates& candidates, ConsensusOptions const& options) {
    auto const execution = stage_of(options.execution, 0.4, 0.4);
    std::vector<double> sizes;
    sizes.reserve(candidates.coalitions.size());
    for (auto const& coalition : candidates.coalitions) {
        sizes.push_back(static_cast<double>(coalition.pairs));
    }
    auto agreement = overlaps(candidates, sizes, execution);
    auto const likeness = with_variants_as_copies(candidates, agreement);
    make_first_guess(candidates, kinship_by_pairs(candidates, likeness), execution);

    auto const true_pairs = candidates.by_coalition(
        [&](std::size_t pair) { return candidates.pairs[pair].probability; });
    std::vector<double> false_pairs(sizes.size());
    std::ranges::transform(sizes, true_pairs, false_pairs.begin(), std::minus());
    Ratings const ratings(candidates, true_pairs);
    auto const kinship =
        kinship_by_mistakes(candidates, likeness, overlaps(candidates, false_pairs, execution));
    Evidence evidence{
        .merits = ratings.f1, .families = kinship.families, .agreement = std::move(agreement)};
    weigh_pairs(candidates, Weigher(candidates, kinship, ratings, execution), ratings.true_pairs,
                options, evidence);
    return evidence;
}

}  // namespace epitome::detail
