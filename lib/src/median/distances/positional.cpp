#include "median/distances/positional.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "correspondence/inverse.hpp"

namespace epitome::detail {
namespace {

Correspondence ranking_by(std::vector<Weight> const& scores) {
    Correspondence order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Element item) { return scores[item]; });
    return inverse(order, order.size());
}

}  // namespace

Correspondence borda_ranking(CorrespondenceSet const& rankings) {
    std::vector<Weight> sums(rankings.sources());
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        for (std::size_t item = 0; item < sums.size(); ++item) {
            sums[item] += rankings.weights()[k] * rankings[k][item];
        }
    }
    return ranking_by(sums);
}

Correspondence median_position_ranking(CorrespondenceSet const& rankings) {
    std::vector<Weight> medians(rankings.sources());
    std::vector<std::pair<Element, Weight>> votes(rankings.size());
    for (std::size_t item = 0; item < medians.size(); ++item) {
        for (std::size_t k = 0; k < votes.size(); ++k) {
            votes[k] = {rankings[k][item], rankings.weights()[k]};
        }
        std::ranges::sort(votes);
        auto middle = votes.begin();
        for (Weight seen = middle->second; 2 * seen < rankings.total_weight();) {
            seen += (++middle)->second;
        }
        medians[item] = middle->first;
    }
    return ranking_by(medians);
}

}  // namespace epitome::detail
