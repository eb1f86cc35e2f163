#include "consensus/candidates.hpp"

#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "core/in_order.hpp"
#include "correspondence/name_collector.hpp"

namespace epitome::detail {
namespace {

/// Numbers the voters, and returns the pairs of each.
std::vector<VoterPairs> enrol_voters(std::vector<VoterPairs> inputs,
                                     ConsensusOptions const& options, Candidates& candidates) {
    auto const family_of = [&](std::size_t k) {
        return options.families.empty() ? std::nullopt : options.families[k];
    };
    auto const compare = [&](std::size_t a, std::size_t b) {
        auto const order = std::lexicographical_compare_three_way(
            inputs[a].begin(), inputs[a].end(), inputs[b].begin(), inputs[b].end(),
            [](Keyed x, Keyed y) {
                return std::pair(x.key, vote_in(x)) <=> std::pair(y.key, vote_in(y));
            });
        return std::is_neq(order) ? order : std::partial_ordering(family_of(a) <=> family_of(b));
    };
    std::vector<std::size_t> order(inputs.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order,
                      [&](std::size_t a, std::size_t b) { return std::is_lt(compare(a, b)); });
    std::vector<std::size_t> originals;
    candidates.voter_of_input.resize(inputs.size());
    for (std::size_t const k : order) {
        if (originals.empty() || std::is_neq(compare(originals.back(), k))) {
            originals.push_back(k);
        }
        candidates.voter_of_input[k] = static_cast<Voter>(originals.size() - 1);
    }
    std::vector<VoterPairs> voters;
    for (std::size_t const k : originals) {
        candidates.voter_sizes.push_back(inputs[k].size());
        candidates.declared_families.push_back(family_of(k));
        voters.push_back(std::move(inputs[k]));
    }
    return voters;
}

VoterPairs confirmed_pairs(std::span<PairVerdict const> verdicts) {
    VoterPairs pairs;
    for (auto const& [source, target, verdict] : verdicts) {
        if (verdict == Verdict::yes) {
            pairs.push_back({key_of_pair(source, target), 0});
        }
    }
    std::ranges::sort(pairs, {}, &Keyed::key);
    return pairs;
}

/// The pairs of a range of sources, which is small enough to be merged in the processor's cache.
class PairBlock {
public:
    /// The last of `lists` has the pairs that verdicts confirm, and gives no votes. A coalition is
    /// known by the bytes of its voters, and gets its number in `coalitions`.
    void merge(std::span<VoterPairs const> lists, std::uint64_t first_source,
               std::uint64_t last_source, NameCollector& coalitions, Candidates& candidates) {
        std::size_t const first_vote = list_mentions(lists, first_source, last_source);
        room_.resize(mentions_.size());
        sort_by_key(mentions_, room_);
        pairs_.clear();
        spellings_.clear();
        voters_.resize(mentions_.size());
        std::size_t votes = 0;
        for_each_run(mentions_, [&](std::span<Keyed const> run) {
            auto const start = votes;
            for (Keyed const mention : run) {
                if (auto const voter = mention.value >> 32; voter + 1 < lists.size()) {
                    candidates.all_votes[first_vote + votes] =
                        vote_in(lists[voter][static_cast<std::uint32_t>(mention.value)]);
                    voters_[votes++] = static_cast<std::uint16_t>(voter);
                }
            }
            pairs_.push_back({ends_in(run[0]), 0, static_cast<std::uint32_t>(first_vote + start)});
            spellings_.emplace_back(reinterpret_cast<char const*>(&voters_[start]),
                                    (votes - start) * sizeof(voters_[0]));
        });
        numbers_.resize(pairs_.size());
        coalitions.add(spellings_, numbers_);
    }

    /// Coalitions are numbered anew in the order of their first pairs, which no thread can change.
    void append_to(Candidates& candidates, std::vector<Element>& renumbered) {
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            if (numbers_[i] >= std::ssize(renumbered)) {
                renumbered.resize(numbers_[i] + 1, unmatched);
            }
            Element& number = renumbered[numbers_[i]];
            if (number == unmatched) {
                number = static_cast<Element>(candidates.coalitions.size());
                auto const* const first = &voters_[pairs_[i].first_vote - pairs_[0].first_vote];
                auto& coalition = candidates.coalitions.emplace_back();
                coalition.voters.assign(first, first + spellings_[i].size() / sizeof(*first));
                for (Voter const voter : coalition.voters) {
                    coalition.bits |= voter < 64 ? std::uint64_t{1} << voter : 0;
                }
            }
            pairs_[i].coalition = number;
            ++candidates.coalitions[number].pairs;
        }
        candidates.pairs.insert(candidates.pairs.end(), pairs_.begin(), pairs_.end());
    }

private:
    /// Returns how many votes the earlier sources have.
    std::size_t list_mentions(std::span<VoterPairs const> lists, std::uint64_t first_source,
                              std::uint64_t last_source) {
        std::size_t earlier_votes = 0;
        mentions_.clear();
        for (std::uint64_t voter = 0; voter < lists.size(); ++voter) {
            auto const& list = lists[voter];
            std::size_t i =
                std::ranges::lower_bound(list, first_source << 32, {}, &Keyed::key) - list.begin();
            earlier_votes += voter + 1 < lists.size() ? i : 0;
            for (; i < list.size() && list[i].key < last_source << 32; ++i) {
                mentions_.push_back({list[i].key, voter << 32 | i});
            }
        }
        return earlier_votes;
    }

    LargeVector<Keyed> mentions_;  ///< Each value is a voter, and a place in its list.
    LargeVector<Keyed> room_;
    std::vector<Candidate> pairs_;
    std::vector<std::uint16_t> voters_;        ///< Of one pair after another.
    std::vector<std::string_view> spellings_;  ///< Each pair's stretch of `voters_`.
    std::vector<Element> numbers_;
};

void gather_pairs(std::vector<VoterPairs> lists, ConsensusOptions const& options,
                  Candidates& candidates) {
    auto const& sizes = candidates.voter_sizes;
    auto const votes = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
    if (votes > std::numeric_limits<std::uint32_t>::max()) {
        throw InputError("the inputs of a consensus may have 4,294,967,295 pairs together");
    }
    lists.push_back(confirmed_pairs(options.verdicts));
    candidates.all_votes.resize(votes);
    candidates.pairs.reserve(votes + lists.back().size());

    std::size_t const blocks = 1 + votes / std::max<std::size_t>(8192, 64 * lists.size());
    std::size_t const width = candidates.elements[0] / blocks + 1;
    NameCollector coalitions;
    std::vector<Element> renumbered;
    parallel_in_order(
        candidates.elements[0] / width + 1, stage_of(options.execution, 0.2, 0.4), PairBlock(),
        [&](std::size_t index, PairBlock& block) {
            block.merge(lists, index * width, (index + 1) * width, coalitions, candidates);
        },
        [&](PairBlock& block) { block.append_to(candidates, renumbered); });
}

void record_verdicts(std::span<PairVerdict const> verdicts, Candidates& candidates) {
    auto const& pairs = candidates.pairs;
    candidates.verdicts.resize(pairs.size());
    for (auto const& [source, target, verdict] : verdicts) {
        std::array const ends{source, target};
        auto const pair = std::ranges::lower_bound(pairs, ends, {}, &Candidate::ends);
        if (pair == pairs.end() || pair->ends != ends || verdict == Verdict::none) {
            continue;
        }
        Verdict& known = candidates.verdicts[pair - pairs.begin()];
        if (known == Verdict::none || known == Verdict::unsure) {
            known = verdict;
        } else if (verdict != Verdict::unsure && verdict != known) {
            throw InputError(
                fmt::format("the pair {} -> {} has the verdicts yes and no", source, target));
        }
    }
}

}  // namespace

void check_input_count(std::size_t inputs) {
    if (inputs == 0 || inputs > max_consensus_inputs) {
        throw InputError(fmt::format("a consensus takes from 1 to {} inputs, not {}",
                                     max_consensus_inputs, inputs));
    }
}

Candidates::Candidates(std::vector<NumberedPairs> inputs, std::array<std::size_t, 2> counts,
                       ConsensusOptions const& options)
    : elements(counts) {
    check_input_count(inputs.size());
    if (!options.families.empty() && options.families.size() != inputs.size()) {
        throw InputError(fmt::format("there are {} inputs, but families for {}", inputs.size(),
                                     options.families.size()));
    }
    auto votes = votes_of_inputs(std::move(inputs), counts[1], stage_of(options.execution, 0, 0.2));
    gather_pairs(enrol_voters(std::move(votes), options, *this), options, *this);
    record_verdicts(options.verdicts, *this);
}

std::vector<double> Candidates::by_coalition(std::span<double const> of_pairs) const {
    std::vector<double> sums(coalitions.size());
    for (std::size_t pair = 0; pair < size(); ++pair) {
        sums[pairs[pair].coalition] += of_pairs[pair];
    }
    return sums;
}

std::vector<double> Candidates::by_voter(std::span<double const> of_coalitions) const {
    std::vector<double> sums(voters());
    for (std::size_t c = 0; c < coalitions.size(); ++c) {
        for (Voter const voter : coalitions[c].voters) {
            sums[voter] += of_coalitions[c];
        }
    }
    return sums;
}

}  // namespace epitome::detail
