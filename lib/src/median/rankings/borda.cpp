#include "median/rankings/borda.hpp"

#include <algorithm>
#include <numeric>

#include "median/distances/inverse.hpp"

namespace epitome::detail {

Correspondence borda_ranking(CorrespondenceSet const& rankings) {
    std::vector<Weight> sums(rankings.sources());
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        for (std::size_t item = 0; item < sums.size(); ++item) {
            sums[item] += rankings.weights()[k] * rankings[k][item];
        }
    }
    Correspondence order(sums.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Element item) { return sums[item]; });
    return inverse(order, order.size());
}

}  // namespace epitome::detail
