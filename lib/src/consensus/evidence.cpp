#include "consensus/evidence.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "consensus/kinship.hpp"
#include "consensus/variants.hpp"

namespace epitome::detail {
namespace {

/// The first guess for a pair of one voter, and the most for a pair of many.
constexpr double lone_guess = 0.1;
constexpr double surest_guess = 0.98;

/// A voter's most confident pair weighs this much more than its least, as a share of the middle.
constexpr double confidence_spread = 0.3;

/// Where the voters hardly agree, even a usual pair is doubtful.
constexpr double least_usual_support = 0.5;

/// The logistic regression that tests/bench/bench_consensus.py fits.
constexpr double base_log_odds = -0.1;
constexpr double per_log_support = 2.7;
constexpr double per_best_recall = 3.0;

std::vector<double> first_guess(Candidates const& candidates, Kinship const& kinship) {
    std::vector<double> const sizes(candidates.voter_sizes.begin(), candidates.voter_sizes.end());
    std::vector<double> of_coalition;
    for (auto const& coalition : candidates.coalitions) {
        auto const added = novelties(coalition.voters, kinship, sizes);
        of_coalition.push_back(std::accumulate(added.begin(), added.end(), 0.0));
    }
    std::vector<double> votes;
    votes.reserve(candidates.size());
    for (auto const& pair : candidates.pairs) {
        votes.push_back(of_coalition[pair.coalition]);
    }
    Rivals const rivals(candidates, votes);
    std::vector<double> guesses(candidates.size());
    for (std::size_t pair = 0; pair < guesses.size(); ++pair) {
        if (votes[pair] > 0) {
            double const backing = 1 - std::exp(1 - votes[pair]);
            double const lead = votes[pair] / std::max(votes[pair], rivals.strongest(pair));
            guesses[pair] = lone_guess + (surest_guess - lone_guess) * backing * lead;
        }
    }
    return guesses;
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

/// Sums over the votes for one pair.
struct Support {
    double whole = 0;  ///< The votes' weights.
    double left = 0;   ///< The same, after each vote is shared with its rivals.
    double contradiction = 0;
    double rank = 0;
    double best_recall = 0;
};

Support support_of(std::size_t pair, Candidates const& candidates, std::span<double const> novelty,
                   Ratings const& ratings, std::span<double const> guesses, Rivals const& rivals) {
    Support support;
    auto const votes = candidates.votes(pair);
    for (std::size_t i = 0; i < votes.size(); ++i) {
        auto const [voter, rank, own_rivals] = votes[i];
        double contradiction = 0;
        for (int const side : {0, 1}) {
            if (auto const leader = rivals.leader(pair, side);
                leader != pair && !candidates.proposes(voter, leader)) {
                contradiction += guesses[leader] - guesses[pair];
            }
        }
        double const weight = novelty[i] * ratings.f1[voter] * (1 + confidence_spread * rank);
        support.whole += weight;
        support.left += weight / (1 + own_rivals + contradiction);
        support.contradiction += weight * contradiction;
        support.rank += weight * rank;
        support.best_recall = std::max(support.best_recall, ratings.recall[voter]);
    }
    return support;
}

std::vector<PairEvidence> weigh_pairs(Candidates const& candidates, Kinship const& kinship,
                                      Ratings const& ratings, std::span<double const> guesses) {
    std::vector<std::vector<double>> novelty;
    novelty.reserve(candidates.coalitions.size());
    for (auto const& coalition : candidates.coalitions) {
        novelty.push_back(novelties(coalition.voters, kinship, ratings.f1));
    }
    Rivals const rivals(candidates, guesses);
    std::vector<PairEvidence> pairs(candidates.size());
    double usual = 0;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
        if (candidates.votes(pair).empty()) {
            continue;
        }
        auto const support = support_of(pair, candidates, novelty[candidates.pairs[pair].coalition],
                                        ratings, guesses, rivals);
        usual += guesses[pair] * support.whole / ratings.true_pairs;
        double const log_support = std::log(support.left);
        pairs[pair] = {.log_odds = base_log_odds + per_log_support * log_support +
                                   per_best_recall * support.best_recall,
                       .support = static_cast<float>(log_support),
                       .division = static_cast<float>(std::log(support.left / support.whole)),
                       .contradiction = static_cast<float>(support.contradiction / support.whole),
                       .confidence = static_cast<float>(support.rank / support.whole),
                       .best_rival = static_cast<float>(rivals.strongest(pair)),
                       .crowding = static_cast<float>(std::log1p(rivals.count(pair)))};
    }
    double const log_usual = std::log(std::max(usual, least_usual_support));
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
        if (!candidates.votes(pair).empty()) {
            pairs[pair].log_odds -= per_log_support * log_usual;
            pairs[pair].support -= static_cast<float>(log_usual);
        }
    }
    return pairs;
}

}  // namespace

Evidence weigh_evidence(Candidates const& candidates) {
    std::vector<double> sizes;
    sizes.reserve(candidates.coalitions.size());
    for (auto const& coalition : candidates.coalitions) {
        sizes.push_back(static_cast<double>(coalition.pairs));
    }
    auto agreement = overlaps(candidates, sizes);
    auto const likeness = with_variants_as_copies(candidates, agreement);
    auto const guesses = first_guess(candidates, kinship_by_pairs(candidates, likeness));

    auto const true_pairs = candidates.by_coalition(guesses);
    std::vector<double> false_pairs(sizes.size());
    std::ranges::transform(sizes, true_pairs, false_pairs.begin(), std::minus());
    Ratings ratings(candidates, true_pairs);
    auto kinship = kinship_by_mistakes(candidates, likeness, overlaps(candidates, false_pairs));
    auto pairs = weigh_pairs(candidates, kinship, ratings, guesses);
    return {std::move(pairs), std::move(ratings.f1), std::move(kinship.families),
            std::move(agreement)};
}

}  // namespace epitome::detail
