#include "consensus/candidates.hpp"

#include <cmath>
#include <compare>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

namespace epitome::detail {
namespace {

/// One pair of one input.
struct Entry {
    std::array<Element, 2> ends;
    float rank = 0;
    float own_rivals = 0;

    auto operator<=>(Entry const&) const = default;
};

std::array<std::size_t, 2> count_elements(std::span<Alignment const> inputs,
                                          std::span<PairVerdict const> verdicts) {
    std::array<std::size_t, 2> counts = {};
    auto const see = [&](auto const& pair) {
        if (pair.source < 0 || pair.target < 0) {
            throw InputError("the elements of a consensus are counted from 0");
        }
        counts[0] = std::max(counts[0], static_cast<std::size_t>(pair.source) + 1);
        counts[1] = std::max(counts[1], static_cast<std::size_t>(pair.target) + 1);
    };
    for (auto const& input : inputs) {
        std::ranges::for_each(input, see);
    }
    std::ranges::for_each(verdicts, see);
    return counts;
}

/// Sorted, and each pair once.
Alignment distinct_proposals(Alignment input) {
    for (auto& proposal : input) {
        if (std::isnan(proposal.confidence)) {
            throw InputError("a confidence must be a number");
        }
        // Sums of confidences must stay finite.
        constexpr double largest = std::numeric_limits<float>::max();
        proposal.confidence = std::clamp(proposal.confidence, -largest, largest);
    }
    std::ranges::sort(input, {}, [](Proposal const& proposal) {
        return std::tuple(proposal.source, proposal.target, -proposal.confidence);
    });
    auto const repeats = std::ranges::unique(input, {}, [](Proposal const& proposal) {
        return std::pair(proposal.source, proposal.target);
    });
    input.erase(repeats.begin(), repeats.end());
    return input;
}

void rank_confidences(Alignment const& input, std::vector<Entry>& entries) {
    std::vector<std::pair<double, std::size_t>> sorted;
    sorted.reserve(input.size());
    for (std::size_t i = 0; i < input.size(); ++i) {
        sorted.emplace_back(input[i].confidence, i);
    }
    std::ranges::sort(sorted);
    for (std::size_t first = 0, last = 0; first < sorted.size(); first = last) {
        while (last < sorted.size() && sorted[last].first == sorted[first].first) {
            ++last;
        }
        auto const middle =
            static_cast<double>(first + last) / static_cast<double>(2 * input.size());
        for (std::size_t i = first; i < last; ++i) {
            entries[sorted[i].second].rank = static_cast<float>(middle - 0.5);
        }
    }
}

/// `totals` has a zero for each source and each target, before and after.
void weigh_own_rivals(Alignment const& input, std::vector<Entry>& entries,
                      std::array<std::vector<double>, 2>& totals) {
    // A pair that is proposed at all keeps some weight, even with a confidence of zero.
    constexpr double least_weight = 0.05;
    double greatest = 0;
    for (auto const& proposal : input) {
        greatest = std::max(greatest, proposal.confidence);
    }
    auto const weight = [&](std::size_t i) {
        return greatest > 0 ? std::max(input[i].confidence / greatest, least_weight) : 1.0;
    };
    for (int const side : {0, 1}) {
        for (std::size_t i = 0; i < entries.size(); ++i) {
            totals[side][entries[i].ends[side]] += weight(i);
        }
        for (std::size_t i = 0; i < entries.size(); ++i) {
            entries[i].own_rivals +=
                static_cast<float>(totals[side][entries[i].ends[side]] / weight(i) - 1);
        }
        for (auto const& entry : entries) {
            totals[side][entry.ends[side]] = 0;
        }
    }
}

/// Numbers the voters, and returns the entries of each.
std::vector<std::vector<Entry>> enrol_voters(std::span<Alignment const> inputs,
                                             ConsensusOptions const& options,
                                             Candidates& candidates) {
    std::array totals{std::vector<double>(candidates.elements[0]),
                      std::vector<double>(candidates.elements[1])};
    using Content = std::pair<std::vector<Entry>, std::optional<std::size_t>>;
    std::map<Content, std::vector<std::size_t>> copies;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        auto const input = distinct_proposals(inputs[k]);
        std::vector<Entry> entries;
        entries.reserve(input.size());
        for (auto const& proposal : input) {
            entries.push_back({{proposal.source, proposal.target}});
        }
        rank_confidences(input, entries);
        weigh_own_rivals(input, entries, totals);
        auto const family = options.families.empty() ? std::nullopt : options.families[k];
        copies[{std::move(entries), family}].push_back(k);
    }
    std::vector<std::vector<Entry>> voters;
    candidates.voter_of_input.resize(inputs.size());
    while (!copies.empty()) {
        auto node = copies.extract(copies.begin());
        for (std::size_t const k : node.mapped()) {
            candidates.voter_of_input[k] = static_cast<Voter>(voters.size());
        }
        candidates.voter_sizes.push_back(node.key().first.size());
        candidates.declared_families.push_back(node.key().second);
        voters.push_back(std::move(node.key().first));
    }
    return voters;
}

/// A vote, or else a pair that a verdict confirms.
struct Mention {
    static constexpr Voter curator = std::numeric_limits<Voter>::max();

    Element target = 0;
    Vote vote;
};

void gather_pairs(std::vector<std::vector<Entry>> voters, std::span<PairVerdict const> verdicts,
                  Candidates& candidates) {
    auto const for_each_mention = [&](auto const& visit) {
        for (Voter voter = 0; voter < voters.size(); ++voter) {
            for (auto const& [ends, rank, own_rivals] : voters[voter]) {
                visit(ends[0], Mention{ends[1], {voter, rank, own_rivals}});
            }
        }
        for (auto const& [source, target, verdict] : verdicts) {
            if (verdict == Verdict::yes) {
                visit(source, Mention{target, {Mention::curator}});
            }
        }
    };
    std::vector<std::size_t> starts(candidates.elements[0] + 1);
    for_each_mention([&](Element source, Mention const&) { ++starts[source]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Mention> mentions(starts.back());
    for_each_mention(
        [&](Element source, Mention const& each) { mentions[--starts[source]] = each; });
    voters.clear();

    candidates.all_votes.reserve(mentions.size());
    for (Element source = 0; std::cmp_less(source, candidates.elements[0]); ++source) {
        std::span const row(mentions.data() + starts[source], mentions.data() + starts[source + 1]);
        std::ranges::sort(
            row, {}, [](Mention const& each) { return std::pair(each.target, each.vote.voter); });
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (i == 0 || row[i].target != row[i - 1].target) {
                candidates.pairs.push_back({{source, row[i].target}});
                candidates.vote_starts.push_back(candidates.all_votes.size());
            }
            if (row[i].vote.voter != Mention::curator) {
                candidates.all_votes.push_back(row[i].vote);
            }
        }
    }
    candidates.vote_starts.push_back(candidates.all_votes.size());
}

void form_coalitions(Candidates& candidates) {
    std::map<std::vector<Voter>, std::uint32_t> numbers;
    std::vector<Voter> voters;
    for (std::size_t pair = 0; pair < candidates.size(); ++pair) {
        voters.clear();
        for (auto const& vote : candidates.votes(pair)) {
            voters.push_back(vote.voter);
        }
        auto const [found, is_new] = numbers.try_emplace(voters, numbers.size());
        if (is_new) {
            candidates.coalitions.push_back({voters});
        }
        candidates.pairs[pair].coalition = found->second;
        ++candidates.coalitions[found->second].pairs;
    }
}

void record_verdicts(std::span<PairVerdict const> verdicts, std::vector<Candidate>& pairs) {
    for (auto const& [source, target, verdict] : verdicts) {
        std::array const ends{source, target};
        auto const pair = std::ranges::lower_bound(pairs, ends, {}, &Candidate::ends);
        if (pair == pairs.end() || pair->ends != ends || verdict == Verdict::none) {
            continue;
        }
        if (pair->verdict == Verdict::none || pair->verdict == Verdict::unsure) {
            pair->verdict = verdict;
        } else if (verdict != Verdict::unsure && verdict != pair->verdict) {
            throw InputError(
                fmt::format("the pair {} -> {} has the verdicts yes and no", source, target));
        }
    }
}

}  // namespace

Candidates::Candidates(std::span<Alignment const> inputs, ConsensusOptions const& options)
    : elements(count_elements(inputs, options.verdicts)) {
    if (inputs.empty() || inputs.size() > max_consensus_inputs) {
        throw InputError(fmt::format("a consensus takes from 1 to {} inputs, not {}",
                                     max_consensus_inputs, inputs.size()));
    }
    if (!options.families.empty() && options.families.size() != inputs.size()) {
        throw InputError(fmt::format("there are {} inputs, but families for {}", inputs.size(),
                                     options.families.size()));
    }
    gather_pairs(enrol_voters(inputs, options, *this), options.verdicts, *this);
    form_coalitions(*this);
    record_verdicts(options.verdicts, pairs);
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

Rivals::Rivals(Candidates const& candidates, std::span<double const> strengths)
    : pairs_(candidates.pairs), strengths_(strengths) {
    for (int const side : {0, 1}) {
        contests_[side].resize(candidates.elements[side]);
        for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
            Contest& contest = contests_[side][pairs_[pair].ends[side]];
            if (contest.pairs++ == 0) {
                contest.leader = pair;
            } else if (strengths[pair] > strengths[contest.leader]) {
                contest.runner_up = strengths[std::exchange(contest.leader, pair)];
            } else {
                contest.runner_up = std::max(contest.runner_up, strengths[pair]);
            }
        }
    }
}

double Rivals::strongest(std::size_t pair) const {
    auto const on = [&](int side) {
        Contest const& contest = at(pair, side);
        return contest.leader == pair ? contest.runner_up : strengths_[contest.leader];
    };
    return std::max(on(0), on(1));
}

}  // namespace epitome::detail
