#include "median/distances/preferences.hpp"

#include "core/parallel.hpp"

namespace epitome::detail {

Preferences::Preferences(CorrespondenceSet const& rankings, Execution const& execution)
    : positions_(rankings.sources(), rankings.size()),
      weights_(rankings.weights().begin(), rankings.weights().end()),
      total_weight_(rankings.total_weight()) {
    for (std::size_t item = 0; item < items(); ++item) {
        for (std::size_t k = 0; k < voters(); ++k) {
            positions_(item, k) = rankings[k][item];
        }
    }
    if (!tabled()) {
        return;
    }
    votes_.margins = {items(), items()};
    parallel_for(items(), execution, [&](std::size_t a, int) {
        for (std::size_t b = 0; b < a; ++b) {
            votes_.margins(a, b) = count_margin(static_cast<Element>(a), static_cast<Element>(b));
            votes_.margins(b, a) = -votes_.margins(a, b);
        }
    });
}

std::int32_t Preferences::count_margin(Element a, Element b) const {
    auto const first = positions_.row(a);
    auto const second = positions_.row(b);
    std::int32_t margin = 0;
    for (std::size_t k = 0; k < voters(); ++k) {
        std::int32_t const weight = weights_[k];
        margin += first[k] < second[k] ? weight : -weight;
    }
    return margin;
}

Weight Preferences::disagreement(std::span<Element const> order) const {
    Weight twice = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (std::size_t j = i + 1; j < order.size(); ++j) {
            twice += total_weight_ - margin(order[i], order[j]);
        }
    }
    return twice / 2;
}

}  // namespace epitome::detail
