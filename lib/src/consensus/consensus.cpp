#include "epitome/consensus/consensus.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "consensus/candidates.hpp"
#include "consensus/evidence.hpp"
#include "consensus/learning.hpp"
#include "consensus/selection.hpp"
#include "core/parallel.hpp"

namespace epitome {
namespace {

/// Turns what is known of the voters into the same for each input, copies included.
void describe_inputs(detail::Candidates const& candidates, detail::Evidence const& evidence,
                     std::span<double const> probabilities, Consensus& result) {
    auto const& voters = candidates.voter_of_input;
    auto const hits = candidates.by_voter(candidates.by_coalition(probabilities));
    double const true_pairs = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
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
    std::vector<std::vector<std::uint32_t>> copies(candidates.voters());
    for (std::uint32_t k = 0; k < candidates.voter_of_input.size(); ++k) {
        copies[candidates.voter_of_input[k]].push_back(k);
    }
    auto& list = result.proposer_list;
    list.reserve(candidates.all_votes.size());
    result.proposer_starts = {0};
    for (std::size_t pair = 0; pair < candidates.size(); ++pair) {
        for (auto const& vote : candidates.votes(pair)) {
            list.insert(list.end(), copies[vote.voter].begin(), copies[vote.voter].end());
        }
        std::sort(list.begin() + result.proposer_starts.back(), list.end());
        result.proposer_starts.push_back(list.size());
    }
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

Consensus consensus(std::span<Alignment const> inputs, ConsensusOptions const& options) {
    auto const& execution = options.execution;
    detail::Candidates const candidates(inputs, options);
    report_progress(execution, 0.4);
    auto const evidence = detail::weigh_evidence(candidates);
    report_progress(execution, 0.7);
    detail::Learner const learner(candidates, evidence);
    auto const probabilities = learner.probabilities();
    auto const selection = detail::select_pairs(candidates, probabilities, options.one_to_one,
                                                stage_of(execution, 0.8, 0.8));
    Consensus result;
    result.kept = selection.accuracy;
    result.pairs.reserve(candidates.size());
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        auto const& pair = candidates.pairs[i];
        result.pairs.push_back(
            {pair.ends[0], pair.ends[1], probabilities[i], selection.kept[i], pair.verdict});
    }
    describe_inputs(candidates, evidence, probabilities, result);
    list_proposers(candidates, result);
    if (options.review > 0) {
        result.queue = learner.queue(open_pairs(candidates, options.one_to_one), options.review,
                                     result.kept.f1 / 2);
    }
    return result;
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
