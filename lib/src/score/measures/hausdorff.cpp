#include <cmath>
#include <vector>

#include "score/measures/measures.hpp"

namespace epitome::detail {

Figures hausdorff(Splits const& splits, SharedPasses& passes) {
    auto const& merged = passes.merged();
    // A sum for each split, then the sum of the weights.
    auto const weights = splits.count();
    auto const add = [&](Query const& query, std::span<double> sums) {
        // A point's own part adds nothing, as the point itself is its nearest row there.
        std::vector<double> to_parts(splits.count());
        for (std::size_t slot = 0; slot < splits.slots(); ++slot) {
            to_parts[slot / splits.parts()] += std::sqrt(query.folded(slot, query.lane));
        }
        double const per_copy = query.weight / merged.copies(query.point);
        for (auto const [slot, copies] : merged.tallies(query.point)) {
            auto const split = slot / splits.parts();
            sums[split] += per_copy * copies * to_parts[split] / splits.size_of_slot(slot);
        }
        sums[weights] += query.weight;
    };
    auto const [batches, sample] =
        sum_over_queries(splits, merged, {Fold::least_squared_distance}, weights + 1, add);

    auto const pairs_of_parts = static_cast<double>(splits.parts() * (splits.parts() - 1));
    return combine_batches(batches, sample, [&](std::span<double const> sums) {
        double const rows_per_weight = static_cast<double>(splits.rows()) / sums[weights];
        Figures figures;
        for (double const sum : sums.first(splits.count())) {
            figures.values.push_back(sum * rows_per_weight / pairs_of_parts);
        }
        return figures;
    });
}

}  // namespace epitome::detail
