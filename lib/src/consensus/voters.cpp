#include "consensus/voters.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "core/key_sort.hpp"
#include "core/parallel.hpp"
#include "correspondence/inverse.hpp"

namespace epitome::detail {
namespace {

/// Works on one input after another, with the same scratch space.
class VoteWeigher {
public:
    VoterPairs operator()(NumberedPairs input, std::array<std::size_t, 2> counts) {
        sort_pairs(input, counts[0]);
        VoterPairs pairs{std::move(input.sources), std::move(input.targets)};
        if (!confidences_.empty() ||
            std::ranges::adjacent_find(pairs.sources) != pairs.sources.end() ||
            repeated_image(pairs.targets)) {
            pairs.votes.assign(pairs.size(), {});
            rank_confidences(pairs.votes);
            confidences_.resize(pairs.size(), 1);
            target_totals_.resize(counts[1], 0);
            weigh_rivals(pairs);
        }
        return pairs;
    }

private:
    struct Place {
        Element source;
        std::uint32_t index;
    };

    /// Of a repeated pair, it keeps the most confident. Any confidences go to `confidences_`.
    void sort_pairs(NumberedPairs& input, std::size_t sources) {
        // Sums of confidences must stay finite.
        constexpr double largest = std::numeric_limits<float>::max();
        // The pairs are dealt into about as many buckets as they are, which mostly hold one source.
        auto const shift =
            std::max(0, static_cast<int>(std::bit_width(sources / (input.size() + 1))) - 1);
        ends_.assign((sources >> shift) + 2, 0);
        for (Element const source : input.sources) {
            ++ends_[(source >> shift) + 1];
        }
        bool const is_crowded =
            std::ranges::any_of(ends_, [](std::uint32_t count) { return count > 1; });
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        places_.resize(input.size());
        for (std::uint32_t i = 0; i < places_.size(); ++i) {
            places_[ends_[input.sources[i] >> shift]++] = {input.sources[i], i};
        }
        if (is_crowded) {
            sort_buckets(input);
        }
        old_targets_.assign(input.targets.begin(), input.targets.end());
        input.sources.resize(places_.size());
        input.targets.resize(places_.size());
        for (std::size_t i = 0; i < places_.size(); ++i) {
            input.sources[i] = places_[i].source;
            input.targets[i] = old_targets_[places_[i].index];
        }
        confidences_.resize(input.confidences.empty() ? 0 : places_.size());
        for (std::size_t i = 0; i < confidences_.size(); ++i) {
            confidences_[i] = std::clamp(input.confidences[places_[i].index], -largest, largest);
        }
    }

    void sort_buckets(NumberedPairs const& input) {
        auto const rank_of = [&](Place place) {
            return std::tuple(place.source, input.targets[place.index],
                              input.confidences.empty() ? 0 : -input.confidences[place.index]);
        };
        for (std::uint32_t first = 0; auto const last : ends_) {
            if (last - first > 1) {
                std::ranges::sort(&places_[first], places_.data() + last, {}, rank_of);
            }
            first = last;
        }
        auto const repeats = std::ranges::unique(places_, {}, [&](Place place) {
            return key_of_pair(place.source, input.targets[place.index]);
        });
        places_.erase(repeats.begin(), repeats.end());
    }

    void rank_confidences(std::span<Vote> votes) {
        by_confidence_.resize(confidences_.size());
        for (std::size_t i = 0; i < confidences_.size(); ++i) {
            by_confidence_[i] = {key_of_number(confidences_[i]), i};
        }
        room_.resize(confidences_.size());
        sort_by_key(by_confidence_, room_);
        for_each_run(by_confidence_, [&](std::span<Keyed const> run) {
            auto const first = run.data() - by_confidence_.data();
            auto const middle =
                static_cast<double>(2 * first + run.size()) / static_cast<double>(2 * votes.size());
            for (Keyed const each : run) {
                votes[each.value].rank = static_cast<float>(middle - 0.5);
            }
        });
    }

    void weigh_rivals(VoterPairs& pairs) {
        // A pair that is proposed at all keeps some weight, even with a confidence of zero.
        constexpr double least_share = 0.05;
        auto& weights = confidences_;
        double const greatest = weights.empty() ? 0 : std::ranges::max(weights);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            weights[i] = greatest > 0 ? std::max(weights[i], least_share * greatest) : 1.0;
            target_totals_[pairs.targets[i]] += weights[i];
        }
        for (std::size_t first = 0, last = 0; first < pairs.size(); first = last) {
            double source_total = 0;
            for (; last < pairs.size() && pairs.sources[last] == pairs.sources[first]; ++last) {
                source_total += weights[last];
            }
            for (std::size_t i = first; i < last; ++i) {
                double const total = source_total + target_totals_[pairs.targets[i]];
                pairs.votes[i].own_rivals = static_cast<float>(total / weights[i] - 2);
            }
        }
        for (Element const target : pairs.targets) {
            target_totals_[target] = 0;
        }
    }

    LargeVector<Place> places_;
    LargeVector<std::uint32_t> ends_;  ///< Of each bucket among the places.
    LargeVector<Element> old_targets_;
    LargeVector<double> confidences_;
    LargeVector<Keyed> by_confidence_;
    LargeVector<Keyed> room_;

    LargeVector<double> target_totals_;  ///< All zero between two inputs.
};

}  // namespace

std::vector<VoterPairs> votes_of_inputs(std::vector<NumberedPairs> inputs,
                                        std::array<std::size_t, 2> counts,
                                        Execution const& execution) {
    std::vector<VoterPairs> votes(inputs.size());
    std::vector<VoteWeigher> weighers(thread_count(execution));
    parallel_for(inputs.size(), execution, [&](std::size_t k, int thread) {
        votes[k] = weighers[thread](std::move(inputs[k]), counts);
    });
    return votes;
}

}  // namespace epitome::detail
