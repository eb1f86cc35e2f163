#include "consensus/candidates.hpp"

#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <bit>

#include "core/digit_sort.hpp"
#include "core/huge_pages.hpp"
#include "core/in_order.hpp"
#include "core/key_sort.hpp"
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
        auto const entry = [&](std::size_t k, std::size_t i) {
            return std::tuple(inputs[k].sources[i], inputs[k].targets[i], inputs[k].vote(i));
        };
        for (std::size_t i = 0; i < std::min(inputs[a].size(), inputs[b].size()); ++i) {
            if (auto const order = entry(a, i) <=> entry(b, i); std::is_neq(order)) {
                return order;
            }
        }
        return std::partial_ordering(std::pair(inputs[a].size(), family_of(a)) <=>
                                     std::pair(inputs[b].size(), family_of(b)));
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

VoterPairs confirmed_pairs(std::vector<PairVerdict> verdicts) {
    std::ranges::sort(verdicts, {}, &PairVerdict::source);
    VoterPairs pairs;
    for (auto const& [source, target, verdict] : verdicts) {
        if (verdict == Verdict::yes) {
            pairs.sources.push_back(source);
            pairs.targets.push_back(target);
        }
    }
    return pairs;
}

/// The pairs of a range of sources, which is small enough to be merged in the processor's cache.
class PairBlock {
public:
    /// The last of `lists` has the pairs that verdicts confirm, and gives no votes. A coalition
    /// gets its number in `coalitions`, by the bytes of its voters or, if they fit, of a bit for
    /// each.
    void merge(std::span<VoterPairs const> lists, std::size_t first_source, std::size_t last_source,
               NameCollector& coalitions, Candidates& candidates) {
        auto const target_bits = static_cast<int>(std::bit_width(candidates.elements[1]));
        first_vote_ = list_mentions(lists, first_source, last_source, target_bits);
        sort_by_digits(
            mentions_, room_,
            static_cast<int>(std::bit_width(last_source - first_source - 1)) + target_bits,
            [](Mention const& each) { return each.key; });
        find_runs(lists.size() - 1);
        for (std::size_t i = 0, at = first_vote_;
             i < mentions_.size() && !candidates.all_votes.empty(); ++i) {
            if (auto const [key, voter, index] = mentions_[i]; voter + 1 < lists.size()) {
                candidates.all_votes[at++] = lists[voter].vote(index);
            }
        }
        auto const count = runs_.size() - 1;
        pairs_.resize(count);
        spellings_.resize(count);
        for (std::size_t i = 0; i < count; ++i) {
            auto const key = runs_[i].key;
            pairs_[i] = {static_cast<Element>(first_source + (key >> target_bits)),
                         static_cast<Element>(key & ((std::uint64_t{1} << target_bits) - 1))};
            auto const bytes = lists.size() <= 64 ? std::as_bytes(std::span(&runs_[i].bits, 1))
                                                  : std::as_bytes(voters_of(i));
            spellings_[i] = {reinterpret_cast<char const*>(bytes.data()), bytes.size()};
        }
        numbers_.resize(count);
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
                candidates.coalitions.push_back(
                    {{voters_of(i).begin(), voters_of(i).end()}, 0, runs_[i].bits});
            }
            pairs_[i].coalition = number;
            ++candidates.coalitions[number].pairs;
            if (!candidates.all_votes.empty()) {
                candidates.first_votes.push_back(
                    static_cast<std::uint32_t>(first_vote_ + runs_[i].start));
            }
        }
        candidates.pairs.insert(candidates.pairs.end(), pairs_.begin(), pairs_.end());
    }

private:
    struct Mention {
        std::uint64_t key;  ///< The source within the block, above the target.
        Voter voter;
        std::uint32_t index;  ///< In the voter's list.
    };

    /// The mentions of one pair.
    struct Run {
        std::uint64_t key;
        std::uint64_t bits;  ///< As in `Coalition`.
        std::size_t start;   ///< In `voters_`.
    };

    /// Returns how many votes the earlier sources have.
    std::size_t list_mentions(std::span<VoterPairs const> lists, std::size_t first_source,
                              std::size_t last_source, int target_bits) {
        std::size_t earlier_votes = 0;
        mentions_.clear();
        for (Voter voter = 0; voter < lists.size(); ++voter) {
            auto const& list = lists[voter];
            auto const place_of = [&](std::size_t source) {
                return static_cast<std::uint32_t>(
                    std::ranges::lower_bound(list.sources, static_cast<std::int64_t>(source)) -
                    list.sources.begin());
            };
            auto i = place_of(first_source);
            earlier_votes += voter + 1 < lists.size() ? i : 0;
            auto const before = mentions_.size();
            mentions_.resize(before + place_of(last_source) - i);
            for (auto& mention : std::span(mentions_).subspan(before)) {
                mention = {(list.sources[i] - first_source) << target_bits | list.targets[i], voter,
                           i};
                ++i;
            }
        }
        return earlier_votes;
    }

    /// Without a branch, as no processor foresees where a run ends. A last run marks the end.
    void find_runs(std::size_t voters) {
        runs_.resize(mentions_.size() + 2);
        voters_.resize(mentions_.size());
        runs_[0].start = 0;
        Run* next = runs_.data();
        std::uint64_t previous = -1;
        std::uint64_t bits = 0;
        std::size_t votes = 0;
        for (auto const [key, voter, index] : mentions_) {
            auto const goes_on = static_cast<std::uint64_t>(key == std::exchange(previous, key));
            next += 1 - goes_on;
            bits = (bits & -goes_on) |
                   static_cast<std::uint64_t>(voter < std::min<std::size_t>(voters, 64))
                       << voter % 64;
            voters_[votes] = static_cast<std::uint16_t>(voter);
            votes += voter < voters ? 1 : 0;
            next[-1].key = key;
            next[-1].bits = bits;
            next->start = votes;
        }
        runs_.resize(next - runs_.data() + 1);
    }

    [[nodiscard]] std::span<std::uint16_t const> voters_of(std::size_t pair) const {
        return {voters_.data() + runs_[pair].start, voters_.data() + runs_[pair + 1].start};
    }

    std::size_t first_vote_ = 0;
    LargeVector<Mention> mentions_;
    LargeVector<Mention> room_;
    LargeVector<Run> runs_;
    LargeVector<std::uint16_t> voters_;  ///< Of one pair after another.
    std::vector<ConsensusPair> pairs_;
    std::vector<std::string_view> spellings_;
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
    reserve_large(candidates.pairs, votes + lists.back().size());
    if (std::ranges::any_of(lists, [](VoterPairs const& list) { return !list.votes.empty(); })) {
        candidates.all_votes.resize(votes);
        candidates.first_votes.reserve(candidates.pairs.capacity());
    }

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
    auto const ends_of = [](auto const& pair) { return key_of_pair(pair.source, pair.target); };
    for (auto const& [source, target, verdict] : verdicts) {
        auto const found =
            std::ranges::equal_range(candidates.pairs, key_of_pair(source, target), {}, ends_of);
        if (found.empty() || verdict == Verdict::none) {
            continue;
        }
        Verdict& known = found.front().verdict;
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
    auto votes = votes_of_inputs(std::move(inputs), counts, stage_of(options.execution, 0, 0.2));
    gather_pairs(enrol_voters(std::move(votes), options, *this), options, *this);
    record_verdicts(options.verdicts, *this);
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
