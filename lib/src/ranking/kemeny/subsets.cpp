#include "ranking/kemeny/subsets.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/ensure.hpp"

namespace epitome::detail {
namespace {

/// A set of items, one bit each.
using Subset = std::uint32_t;

class SubsetTable {
public:
    explicit SubsetTable(PairVotes const& votes)
        : low_bits_(votes.items() / 2),
          low_(costs_behind(votes, 0, low_bits_)),
          high_(costs_behind(votes, low_bits_, votes.items() - low_bits_)),
          least_(std::size_t{1} << votes.items()) {
        for (Subset subset = 1; subset < least_.size(); ++subset) {
            Weight least = std::numeric_limits<Weight>::max();
            for (Subset left = subset; left != 0; left &= left - 1) {
                least = std::min(least, ending_with(subset, std::countr_zero(left)));
            }
            least_[subset] = least;
        }
    }

    [[nodiscard]] Subset everything() const { return static_cast<Subset>(least_.size() - 1); }

    /// The items that some best order of the subset ends with.
    [[nodiscard]] Subset best_endings(Subset subset) const {
        Subset endings = 0;
        for (Subset left = subset; left != 0; left &= left - 1) {
            int const item = std::countr_zero(left);
            endings |= ending_with(subset, item) == least_[subset] ? Subset{1} << item : 0;
        }
        return endings;
    }

private:
    /// For each subset of `count` items from `first` on, what it costs to put each item behind it.
    static Matrix<Weight> costs_behind(PairVotes const& votes, std::size_t first,
                                       std::size_t count) {
        Matrix<Weight> costs(std::size_t{1} << count, votes.items());
        for (Subset subset = 1; subset < costs.rows(); ++subset) {
            auto const member = static_cast<Element>(first + std::countr_zero(subset));
            for (std::size_t item = 0; item < costs.columns(); ++item) {
                costs(subset, item) = costs(subset & (subset - 1), item) +
                                      votes.cost_before(member, static_cast<Element>(item));
            }
        }
        return costs;
    }

    [[nodiscard]] Weight ending_with(Subset subset, int item) const {
        Subset const rest = subset ^ (Subset{1} << item);
        return least_[rest] + low_(rest & (low_.rows() - 1), item) + high_(rest >> low_bits_, item);
    }

    std::size_t low_bits_;
    Matrix<Weight> low_;
    Matrix<Weight> high_;
    std::vector<Weight> least_;
};

/// Follows every optimal order from its end, and notes where it departs from `ranking`.
std::vector<bool> fixed_items(SubsetTable const& table, CorrespondenceView ranking) {
    std::vector<bool> fixed(ranking.size(), true);
    std::vector<bool> begins_an_optimum(table.everything() + std::size_t{1});
    begins_an_optimum.back() = true;
    for (Subset subset = table.everything(); subset != 0; --subset) {
        if (!begins_an_optimum[subset]) {
            continue;
        }
        for (Subset left = table.best_endings(subset); left != 0; left &= left - 1) {
            int const item = std::countr_zero(left);
            begins_an_optimum[subset ^ (Subset{1} << item)] = true;
            fixed[item] = fixed[item] && ranking[item] == std::popcount(subset) - 1;
        }
    }
    return fixed;
}

}  // namespace

SubsetOrder order_by_subsets(PairVotes const& votes) {
    ensure(votes.items() <= most_subset_items, "the subsets fit in memory");
    SubsetTable const table(votes);
    WeakOrder order(votes.items());
    for (Subset subset = table.everything(); subset != 0;) {
        Subset const last = std::bit_floor(table.best_endings(subset));
        subset ^= last;
        order[std::popcount(subset)].item = std::countr_zero(last);
    }
    return {order, fixed_items(table, positions_in(order))};
}

}  // namespace epitome::detail
