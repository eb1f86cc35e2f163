#include <algorithm>

#include "epitome/jobs/named_median.hpp"

namespace epitome {
namespace {

double ratio(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
}

}  // namespace

Accuracy accuracy_of(CorrespondenceView kept, Reference const& truth,
                     std::span<ElementPair const> dropped) {
    auto const is_kept = [&](ElementPair pair) { return kept[pair.first] == pair.second; };
    auto const is_true = [&](ElementPair pair) {
        return std::ranges::binary_search(truth.pairs, pair);
    };
    std::size_t const hits =
        std::ranges::count_if(truth.pairs, is_kept) + std::ranges::count_if(dropped, is_true);
    auto const proposed = kept.size() - std::ranges::count(kept, unmatched) + dropped.size();
    return {ratio(hits, proposed), ratio(hits, truth.size), ratio(2 * hits, proposed + truth.size)};
}

}  // namespace epitome
