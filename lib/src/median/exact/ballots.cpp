#include "median/exact/ballots.hpp"

#include <algorithm>
#include <numeric>

namespace epitome::detail {

Ballots::Ballots(CorrespondenceSet const& inputs)
    : sources(inputs.sources()), targets(inputs.targets()), ballot_of_input(inputs.size()) {
    std::vector<std::size_t> order(inputs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
        return std::ranges::lexicographical_compare(inputs[a], inputs[b]);
    });
    for (std::size_t const k : order) {
        if (images.empty() || !std::ranges::equal(images.back(), inputs[k])) {
            images.push_back(inputs[k]);
            weights.push_back(0);
        }
        weights.back() += static_cast<Gain>(inputs.weights()[k]);
        ballot_of_input[k] = images.size() - 1;
    }
}

}  // namespace epitome::detail
