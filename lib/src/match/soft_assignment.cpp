#include "match/matchers.hpp"

#include <algorithm>

namespace epitome::detail {

void balance(std::span<NodePair const> pairs, std::span<double> weights, std::size_t targets,
             double slack) {
    constexpr int rounds = 6;
    std::vector<double> factors(targets, 1);
    std::vector<double> sums(targets);
    for (int round = 1; round <= rounds; ++round) {
        std::ranges::fill(sums, slack);
        for (std::size_t first = 0, last = 0; first < pairs.size(); first = last) {
            double sum = slack;
            for (; last < pairs.size() && pairs[last].first == pairs[first].first; ++last) {
                sum += weights[last] * factors[pairs[last].second];
            }
            double const factor = 1 / sum;
            for (std::size_t k = first; k < last; ++k) {
                sums[pairs[k].second] += weights[k] * factor;
                weights[k] *= round == rounds ? factor * factors[pairs[k].second] : 1;
            }
        }
        std::ranges::transform(sums, factors.begin(), [](double sum) { return 1 / sum; });
    }
}

}  // namespace epitome::detail
