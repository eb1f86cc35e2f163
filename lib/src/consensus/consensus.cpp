#include "epitome/consensus/consensus.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "consensus/candidates.hpp"
#include "consensus/evidence.hpp"
#include "consensus/learning.hpp"
#include "consensus/selection.hpp"
#include "core/in_order.hpp"
#include "core/parallel.hpp"

namespace epitome {
namespace {

/// Turns what is known of the voters into the same for each input, copies included.
void describe_inputs(detail::Candidates const& candidates, detail::Evidence const& evidence,
                     std::span<double const> probabilities, double true_pairs, Consensus& result) {
    auto const& voters = candidates.voter_of_input;
    auto const hits = candidates.by_voter(
        candidates.by_coalition([&](std::size_t pair) { return probabilities[pair]; }));
    std::vector<std::size_t> first_of_family(candidates.voters(), voters.size());
    result.agreement = Matrix<double>(voters.size(), voters.size());
    for (std::size_t k = 0; k < voters.size(); ++k) {
        result.inputs.push_back(detail::expected_accuracy(candidates.voter_sizes[voters[k]],
                                                          hits[voters[k]], true_pairs));
        std::size_t& first = first_of_family[evidence.families[voters[k]]];
        first = std::min(first, k);
        result.families.push_back(first);
        for (std::size_t other = 0; other < voters.size(); ++other) {
            result.agreement(k, other) = evidence.agreement(voters[k], voters[other]);
        }
    }
}

void list_proposers(detail::Candidates const& candidates, Consensus& result) {
    // Going through the inputs in their order leaves each list sorted.
    std::vector<std::vector<std::uint32_t>> coalitions_of(candidates.voters());
    result.coalitions.resize(candidates.coalitions.size());
    for (std::uint32_t c = 0; c < candidates.coalitions.size(); ++c) {
        result.coalitions[c].reserve(candidates.coalitions[c].voters.size());
        for (auto const voter : candidates.coalitions[c].voters) {
            coalitions_of[voter].push_back(c);
        }
    }
    for (std::uint32_t k = 0; k < candidates.voter_of_input.size(); ++k) {
        for (auto const c : coalitions_of[candidates.voter_of_input[k]]) {
            result.coalitions[c].push_back(k);
        }
    }
}

/// Exactly 1 after a `yes` and 0 after a `no`, and otherwise strictly between.
detail::LargeVector<double> probabilities_of(detail::Candidates const& candidates,
                                             detail::Evidence const& evidence,
                                             std::optional<detail::Learner> const& learner,
                                             Execution const& execution) {
    // An estimate must not pass for a verdict, even when it is printed with four decimals.
    constexpr double least = 1e-4;
    detail::LargeVector<double> result(candidates.size());
    auto const estimate = [&](std::size_t first, std::size_t last, int) {
        std::vector<detail::Learner::Term> terms;
        for (auto pair = first; pair < last; ++pair) {
            Verdict const verdict = candidates.pairs[pair].verdict;
            if (verdict == Verdict::yes || verdict == Verdict::no) {
                result[pair] = verdict == Verdict::yes ? 1 : 0;
                continue;
            }
            double const log_odds =
                evidence.log_odds[pair] + (learner ? learner->correction(pair, terms) : 0);
            result[pair] = std::min(std::max(detail::probability_of(log_odds), least), 1 - least);
        }
    };
    detail::for_each_chunk(result.size(), detail::pairs_in_chunk, execution, estimate);
    return result;
}

/// The pairs on which a verdict could still change the consensus.
std::vector<std::size_t> open_pairs(detail::Candidates const& candidates, bool one_to_one) {
    auto const barred =
        one_to_one ? detail::rivals_of_confirmed(candidates) : std::vector<bool>(candidates.size());
    std::vector<std::size_t> open;
    for (std::size_t pair = 0; pair < candidates.size(); ++pair) {
        if (candidates.pairs[pair].verdict == Verdict::none && !barred[pair]) {
            open.push_back(pair);
        }
    }
    return open;
}

}  // namespace

Consensus detail::consensus_of_lists(std::vector<NumberedPairs> inputs,
                                     std::array<std::size_t, 2> counts,
                                     ConsensusOptions const& options) {
    auto const& execution = options.execution;
    Candidates candidates(std::move(inputs), counts, options);
    auto const evidence = weigh_evidence(candidates, options);
    std::optional<Learner> learner;
    if (!evidence.features.empty()) {
        learner.emplace(candidates, evidence);
    }
    auto const probabilities =
        probabilities_of(candidates, evidence, learner, stage_of(execution, 0.7, 0.8));
    double const true_pairs = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
    Consensus result;
    auto const selection = select_pairs(candidates, probabilities, true_pairs, options.one_to_one,
                                        stage_of(execution, 0.8, 0.8));
    result.kept = selection.accuracy;
    parallel_for(2, stage_of(execution, 0.8, 0.9), [&](std::size_t task, int) {
        if (task == 1) {
            describe_inputs(candidates, evidence, probabilities, true_pairs, result);
            list_proposers(candidates, result);
            return;
        }
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            candidates.pairs[i].probability = probabilities[i];
            candidates.pairs[i].kept = selection.kept[i] != 0;
        }
    });
    if (learner && options.review > 0) {
        result.queue = learner->queue(open_pairs(candidates, options.one_to_one), options.review,
                                      probabilities, result.kept.f1 / 2);
    }
    result.pairs = std::move(candidates.pairs);
    return result;
}

Consensus consensus(std::span<Alignment const> inputs, ConsensusOptions const& options) {
    std::array<std::size_t, 2> counts = {};
    auto const count = [&](auto const& pair) {
        if (pair.source < 0 || pair.target < 0) {
            throw InputError("the elements of a consensus are counted from 0");
        }
        counts[0] = std::max(counts[0], static_cast<std::size_t>(pair.source) + 1);
        counts[1] = std::max(counts[1], static_cast<std::size_t>(pair.target) + 1);
    };
    std::ranges::for_each(options.verdicts, count);
    std::vector<detail::NumberedPairs> lists(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        for (auto const& pair : inputs[k]) {
            if (std::isnan(pair.confidence)) {
                throw InputError("a confidence must be a number");
            }
            count(pair);
            lists[k].sources.push_back(pair.source);
            lists[k].targets.push_back(pair.target);
            lists[k].confidences.push_back(pair.confidence);
        }
    }
    return detail::consensus_of_lists(std::move(lists), counts, options);
}

Alignment alignment_of(CorrespondenceView images) {
    Alignment pairs;
    for (Element source = 0; source < std::ssize(images); ++source) {
        if (images[source] != unmatched) {
            pairs.push_back({source, images[source]});
        }
    }
    return pairs;
}

Correspondence correspondence_of(Consensus const& one_to_one, std::size_t sources) {
    Correspondence images(sources, unmatched);
    for (auto const& pair : one_to_one.pairs) {
        if (pair.kept) {
            images.at(pair.source) = pair.target;
        }
    }
    return images;
}

}  // namespace epitome
