#include <span>

#include "ranking/distances.hpp"
#include "ranking/groups.hpp"

namespace epitome::detail {
namespace {

/// How many items stand at each position, with a Fenwick tree for the sums.
class PositionCounts {
public:
    explicit PositionCounts(std::size_t positions) : at_(positions), tree_(positions + 1) {}

    void add(Element position, Element count) {
        at_[position] += count;
        for (std::size_t i = position + 1; i < tree_.size(); i += i & -i) {
            tree_[i] += count;
        }
    }

    [[nodiscard]] Weight at(Element position) const { return at_[position]; }

    [[nodiscard]] Weight before(Element position) const {
        Weight sum = 0;
        for (std::size_t i = position; i > 0; i &= i - 1) {
            sum += tree_[i];
        }
        return sum;
    }

private:
    std::vector<Element> at_;
    std::vector<Element> tree_;
};

/// In half votes. `seen` must be empty, and ends with the candidate's positions of the input's
/// items.
Weight among_ranked(Ranking const& input, std::span<Element const> positions,
                    PositionCounts& seen) {
    Weight halves = 0;
    for_each_group(input, [&](Weight begin, Weight end) {
        auto const group = input.entries().subspan(begin, end - begin);
        Weight tied_in_both = 0;
        for (auto const& entry : group) {
            Element const position = positions[entry.item];
            halves += 2 * (begin - seen.before(position)) - seen.at(position);
            tied_in_both -= seen.at(position);
        }
        for (auto const& entry : group) {
            tied_in_both += seen.at(positions[entry.item]);
            seen.add(positions[entry.item], 1);
        }
        halves += (end - begin) * (end - begin - 1) / 2 - tied_in_both;
    });
    return halves;
}

}  // namespace

std::vector<double> kendall_distances(RankingSet const& inputs, Ranking const& candidate,
                                      Unranked unranked) {
    auto const positions = candidate.positions(inputs.items());
    std::vector<Element> group_sizes(inputs.items());
    for (Element const position : positions) {
        ++group_sizes[position];
    }
    PositionCounts seen(inputs.items());
    std::vector<double> distances(inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        Weight halves = among_ranked(inputs[k], positions, seen);
        for (auto const& entry : inputs[k].entries()) {
            if (Element const position = positions[entry.item]; unranked == Unranked::last) {
                halves += 2 * (position - seen.before(position)) +
                          (group_sizes[position] - seen.at(position));
            }
        }
        for (auto const& entry : inputs[k].entries()) {
            seen.add(positions[entry.item], -1);
        }
        distances[k] = static_cast<double>(halves) / 2;
    }
    return distances;
}

}  // namespace epitome::detail
