#include "consensus/voters.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "core/parallel.hpp"

namespace epitome::detail {
namespace {

/// Works on one input after another, with the same scratch space.
class VoteWeigher {
public:
    VoterPairs operator()(NumberedPairs const& input, std::size_t targets) {
        // Sums of confidences must stay finite.
        constexpr double largest = std::numeric_limits<float>::max();
        VoterPairs pairs(input.size());
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            double const confidence =
                input.confidences.empty() ? 1 : std::clamp(input.confidences[i], -largest, largest);
            pairs[i] = {key_of_pair(input.sources[i], input.targets[i]),
                        std::bit_cast<std::uint64_t>(confidence)};
        }
        room_.resize(std::max(room_.size(), pairs.size()));
        sort_by_key(pairs, room_);
        merge_repeats(pairs);
        ranks_.assign(pairs.size(), 0);
        if (!input.confidences.empty()) {
            rank_confidences(pairs);
        }
        target_totals_.resize(targets);
        enter_votes(pairs);
        return pairs;
    }

private:
    /// Until `enter_votes`, a pair's value holds its confidence.
    static double confidence_in(Keyed pair) { return std::bit_cast<double>(pair.value); }

    static void merge_repeats(VoterPairs& pairs) {
        std::size_t distinct = 0;
        for (Keyed const pair : pairs) {
            if (distinct == 0 || pairs[distinct - 1].key != pair.key) {
                pairs[distinct++] = pair;
            } else if (confidence_in(pair) > confidence_in(pairs[distinct - 1])) {
                pairs[distinct - 1] = pair;
            }
        }
        pairs.resize(distinct);
    }

    void rank_confidences(VoterPairs const& pairs) {
        by_confidence_.resize(pairs.size());
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            by_confidence_[i] = {key_of_number(confidence_in(pairs[i])), i};
        }
        sort_by_key(by_confidence_, room_);
        for_each_run(by_confidence_, [&](std::span<Keyed const> run) {
            auto const first = run.data() - by_confidence_.data();
            auto const middle =
                static_cast<double>(2 * first + run.size()) / static_cast<double>(2 * pairs.size());
            for (Keyed const each : run) {
                ranks_[each.value] = static_cast<float>(middle - 0.5);
            }
        });
    }

    void enter_votes(VoterPairs& pairs) {
        // A pair that is proposed at all keeps some weight, even with a confidence of zero.
        constexpr double least_share = 0.05;
        double greatest = 0;
        for (Keyed const pair : pairs) {
            greatest = std::max(greatest, confidence_in(pair));
        }
        auto const weight_of = [&](Keyed pair) {
            return greatest > 0 ? std::max(confidence_in(pair), least_share * greatest) : 1.0;
        };
        for (Keyed const pair : pairs) {
            target_totals_[ends_in(pair)[1]] += weight_of(pair);
        }
        for (std::size_t first = 0, last = 0; first < pairs.size(); first = last) {
            double source_total = 0;
            for (; last < pairs.size() && ends_in(pairs[last])[0] == ends_in(pairs[first])[0];
                 ++last) {
                source_total += weight_of(pairs[last]);
            }
            for (std::size_t i = first; i < last; ++i) {
                double const total = source_total + target_totals_[ends_in(pairs[i])[1]];
                auto const rivals = static_cast<float>(total / weight_of(pairs[i]) - 2);
                pairs[i].value = std::bit_cast<std::uint64_t>(Vote{ranks_[i], rivals});
            }
        }
        for (Keyed const pair : pairs) {
            target_totals_[ends_in(pair)[1]] = 0;
        }
    }

    LargeVector<Keyed> room_;
    LargeVector<Keyed> by_confidence_;
    std::vector<float> ranks_;
    std::vector<double> target_totals_;  ///< All zero between two inputs.
};

}  // namespace

std::vector<VoterPairs> votes_of_inputs(std::vector<NumberedPairs> inputs, std::size_t targets,
                                        Execution const& execution) {
    std::vector<VoterPairs> votes(inputs.size());
    std::vector<VoteWeigher> weighers(thread_count(execution));
    parallel_for(inputs.size(), execution, [&](std::size_t k, int thread) {
        votes[k] = weighers[thread](std::exchange(inputs[k], {}), targets);
    });
    return votes;
}

}  // namespace epitome::detail
