#include "median/search/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/disjoint_sets.hpp"
#include "correspondence/inverse.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {
namespace {

/// The blocks' lengths as whole numbers whose total is linear in the sources.
std::vector<std::size_t> whole_lengths(Blocks const& blocks, std::span<double const> lengths) {
    std::vector<double> sums(blocks.rows());
    for (std::size_t block = 0; block < sums.size(); ++block) {
        for (Element const source : blocks[block]) {
            sums[block] += lengths[source];
        }
    }
    double const total = std::accumulate(sums.begin(), sums.end(), 0.0);
    double const longest_total = 1024 + 4 * static_cast<double>(blocks.values().size());
    bool const fit = total <= longest_total &&
                     std::ranges::all_of(sums, [](double sum) { return sum == std::floor(sum); });
    std::vector<std::size_t> whole(sums.size());
    std::ranges::transform(sums, whole.begin(), [&](double sum) {
        return static_cast<std::size_t>(std::max(1.0, fit ? sum : sum / total * longest_total));
    });
    return whole;
}

/// The sums that subsets of the blocks reach. Blocks of one length are taken together, so time is
/// the total times the number of different lengths.
class SubsetSums {
public:
    SubsetSums(std::vector<std::size_t> const& lengths, Random& random) {
        std::size_t const total = std::accumulate(lengths.begin(), lengths.end(), std::size_t{0});
        group_by_length(lengths, total, random);
        last_group_.assign(total + 1, unreached);
        last_group_[0] = 0;
        std::vector<std::size_t> used(total + 1);
        for (std::size_t group = 0; group < groups_.rows(); ++group) {
            std::size_t const length = lengths_[group];
            std::ranges::fill(used, 0);
            for (std::size_t sum = length; sum <= total; ++sum) {
                if (last_group_[sum] == unreached && last_group_[sum - length] != unreached &&
                    used[sum - length] < groups_[group].size()) {
                    last_group_[sum] = group;
                    used[sum] = used[sum - length] + 1;
                }
            }
        }
    }

    /// Calls `take(block)` for random blocks whose sum is the nearest to `share` of the total.
    template <class Take>
    void draw(double share, Random& random, Take const& take) {
        std::size_t group = unreached;
        std::span<std::size_t> left;
        for (std::size_t sum = nearest(share); sum > 0; sum -= lengths_[group]) {
            if (group != last_group_[sum]) {
                group = last_group_[sum];
                left = groups_[group];
            }
            std::swap(left.front(), left[random.below(left.size())]);
            take(left.front());
            left = left.subspan(1);
        }
    }

private:
    static constexpr std::size_t unreached = -1;

    void group_by_length(std::vector<std::size_t> const& lengths, std::size_t total,
                         Random& random) {
        std::vector<std::pair<std::size_t, std::size_t>> entries(lengths.size());
        for (std::size_t block = 0; block < lengths.size(); ++block) {
            entries[block].second = block;
        }
        random.shuffle(entries);
        std::vector<std::size_t> group_of_length(total + 1, unreached);
        for (auto& [group, block] : entries) {
            if (group_of_length[lengths[block]] == unreached) {
                group_of_length[lengths[block]] = lengths_.size();
                lengths_.push_back(lengths[block]);
            }
            group = group_of_length[lengths[block]];
        }
        groups_ = {lengths_.size(), entries};
    }

    [[nodiscard]] std::size_t nearest(double share) const {
        double const goal = share * static_cast<double>(last_group_.size() - 1);
        auto below = static_cast<std::size_t>(std::floor(goal));
        auto above = static_cast<std::size_t>(std::ceil(goal));
        while (last_group_[below] == unreached) {
            --below;
        }
        while (last_group_[above] == unreached) {
            ++above;
        }
        return 2 * goal <= static_cast<double>(below + above) ? below : above;
    }

    Ragged<std::size_t> groups_;           ///< The blocks of each length.
    std::vector<std::size_t> lengths_;     ///< Per group.
    std::vector<std::size_t> last_group_;  ///< Per sum, the group of a block that completes it.
};

}  // namespace

Blocks differing_blocks(CorrespondenceView a, CorrespondenceView b, std::size_t targets,
                        EdgeList const& ties) {
    auto const sources = static_cast<Element>(a.size());
    Correspondence const owners = inverse(a, targets);
    DisjointSets<Element> sets(a.size());
    for (Element source = 0; source < sources; ++source) {
        if (a[source] != b[source] && b[source] != unmatched && owners[b[source]] != unmatched) {
            sets.join(source, owners[b[source]]);
        }
    }
    for (auto const& [first, second] : ties) {
        sets.join(first, second);
    }
    std::vector<std::size_t> block_of(a.size());
    std::vector<std::pair<std::size_t, Element>> entries;
    entries.reserve(a.size());
    std::size_t count = 0;
    for (Element source = 0; source < sources; ++source) {
        if (a[source] != b[source]) {
            Element const root = sets.root(source);
            block_of[source] = root == source ? count++ : block_of[root];
            entries.emplace_back(block_of[source], source);
        }
    }
    return {count, entries};
}

std::vector<Correspondence> block_means(CorrespondenceView a, CorrespondenceView b,
                                        Blocks const& blocks, std::span<double const> lengths,
                                        int count, Random& random) {
    SubsetSums sums(whole_lengths(blocks, lengths), random);
    std::vector<Correspondence> means(count, Correspondence(a.begin(), a.end()));
    for (int i = 0; i < count; ++i) {
        sums.draw(share_of_the_way(i, count), random, [&](std::size_t block) {
            for (Element const source : blocks[block]) {
                means[i][source] = b[source];
            }
        });
    }
    return means;
}

}  // namespace epitome::detail
