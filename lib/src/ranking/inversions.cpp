#include "ranking/inversions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "correspondence/inverse.hpp"
#include "ranking/groups.hpp"

namespace epitome::detail {
namespace {

/// A set of positions: a bit for each, and a Fenwick tree over the counts of the words.
class PositionSet {
public:
    explicit PositionSet(std::size_t size) : words_(size / word_bits + 1) {}

    void insert(std::size_t position) {
        words_[position / word_bits].bits |= std::uint64_t{1} << (position % word_bits);
        for (std::size_t i = position / word_bits; i > 0; i &= i - 1) {
            ++words_[i].count;
        }
    }

    /// How many positions of the set are this one or greater.
    [[nodiscard]] Weight count_from(std::size_t position) const {
        Element count = std::popcount(words_[position / word_bits].bits >> (position % word_bits));
        for (std::size_t i = position / word_bits + 1; i < words_.size(); i += i & -i) {
            count += words_[i].count;
        }
        return count;
    }

private:
    static constexpr std::size_t word_bits = 64;
    struct Word {
        std::uint64_t bits = 0;
        Element count = 0;
    };
    std::vector<Word> words_;
};

/// The items' positions in b, in the order of a.
std::vector<Element> positions_along(CorrespondenceView a, CorrespondenceView b) {
    std::vector<Element> positions(a.size());
    for (std::size_t item = 0; item < a.size(); ++item) {
        positions[a[item]] = b[item];
    }
    return positions;
}

/// Where the candidate has an item: its own place, and the places of its group of tied items.
struct Standing {
    std::uint32_t place;
    std::uint32_t begin;
    std::uint32_t end;
};

/// In half votes.
Weight disagreement(Ranking const& input, std::span<Standing const> standings, Unranked unranked) {
    PositionSet seen(standings.size());
    // Each item seen so far charges 2 if the candidate has it lower, and 1 if it ties the two.
    auto const charge = [&](Standing own) {
        Weight const lower = seen.count_from(own.end);
        return lower + (own.end == own.begin + 1 ? lower : seen.count_from(own.begin));
    };
    auto const tied = [&](Standing own) {
        return own.end == own.begin + 1 ? 0 : seen.count_from(own.begin) - seen.count_from(own.end);
    };
    Weight halves = 0;
    for_each_group(input, [&](Weight begin, Weight end) {
        auto const group = input.entries().subspan(begin, end - begin);
        for (auto const& entry : group) {
            halves += charge(standings[entry.item]) + tied(standings[entry.item]);
        }
        // A pair of the group charges 1, unless the candidate ties it too.
        halves += (end - begin) * (end - begin - 1) / 2;
        for (auto const& entry : group) {
            halves -= tied(standings[entry.item]);
            seen.insert(standings[entry.item].place);
        }
    });
    // Of the items that the candidate has above a ranked one or level with it, the unranked charge.
    bool const has_unranked = unranked == Unranked::last && input.size() < standings.size();
    for (auto const& entry : input.entries().first(has_unranked ? input.size() : 0)) {
        Standing const own = standings[entry.item];
        halves += Weight{own.begin} + own.end + seen.count_from(own.begin) +
                  seen.count_from(own.end) - 2 * std::ssize(input);
    }
    return halves;
}

}  // namespace

Weight kendall_distance(CorrespondenceView a, CorrespondenceView b) {
    PositionSet seen(a.size());
    Weight inversions = 0;
    for (Element const position : positions_along(a, b)) {
        inversions += seen.count_from(position);
        seen.insert(position);
    }
    return inversions;
}

// An insertion sort towards b, stopped after `steps` exchanges: a sorted head, and one item on its
// way into it.
Correspondence kendall_mean(CorrespondenceView a, CorrespondenceView b, Weight steps) {
    std::vector<Element> positions = positions_along(a, b);
    PositionSet seen(a.size());
    auto next = positions.begin();
    for (; next != positions.end(); ++next) {
        Weight const exchanges = seen.count_from(*next);
        seen.insert(*next);
        if (exchanges > steps) {
            break;
        }
        steps -= exchanges;
    }
    std::sort(positions.begin(), next);
    if (next != positions.end()) {
        std::rotate(next - steps, next, next + 1);
    }
    Correspondence const place_of_position = inverse(positions, a.size());
    Correspondence mean(a.size());
    std::ranges::transform(b, mean.begin(), [&](Element in_b) { return place_of_position[in_b]; });
    return mean;
}

std::vector<double> kendall_distances(RankingSet const& inputs, Ranking const& candidate,
                                      Unranked unranked) {
    std::vector<Standing> standings(inputs.items());
    std::uint32_t place = 0;
    for_each_ranked(candidate, [&](Element item, std::uint32_t begin, std::uint32_t end) {
        standings[item] = {place++, begin, end};
    });
    std::vector<double> distances(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        distances[k] = static_cast<double>(disagreement(inputs[k], standings, unranked)) / 2;
    }
    return distances;
}

// The pairs that agree, less those that disagree, are the distance to the reverse less the
// distance.
double kendall_tau(std::span<double const> a, std::span<double const> b) {
    std::array<std::vector<double>, 3> ranks;  // Those of a, of b, and of b reversed.
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (!std::isnan(a[i]) && !std::isnan(b[i])) {
            ranks[0].push_back(a[i]);
            ranks[1].push_back(b[i]);
            ranks[2].push_back(-b[i]);
        }
    }
    std::size_t const items = ranks[0].size();
    RankingSet const set({Ranking::from_ranks(ranks[1]), Ranking::from_ranks(ranks[2]),
                          Ranking::from_ranks(std::vector<double>(items))},
                         items);
    auto const from_a = kendall_distances(set, Ranking::from_ranks(ranks[0]), Unranked::ignore);
    auto const from_b = kendall_distances(set, set[0], Unranked::ignore);
    // The distance to a tie of all items is half the pairs that a ranking orders.
    return (from_a[1] - from_a[0]) / (2 * std::sqrt(from_a[2] * from_b[2]));
}

double kendall_tau(CorrespondenceView positions, Reference const& truth) {
    std::vector<double> own;
    std::vector<double> expected;
    for (auto const& [item, target] : truth.pairs) {
        own.push_back(positions[item] == unmatched ? NAN : static_cast<double>(positions[item]));
        expected.push_back(target);
    }
    return kendall_tau(own, expected);
}

double weighted_sum(RankingSet const& inputs, std::span<double const> distances) {
    __int128 halves = 0;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        halves +=
            static_cast<__int128>(inputs.weights()[k]) * static_cast<Weight>(2 * distances[k]);
    }
    return static_cast<double>(halves) / 2;
}

}  // namespace epitome::detail
