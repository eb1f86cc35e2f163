#include <algorithm>
#include <vector>

#include "epitome/core/random.hpp"
#include "score/measures/divergences.hpp"
#include "split/constraints/deal.hpp"
#include "split/methods/rivals/rivals.hpp"

namespace epitome::detail {

Labels accept_reject_split(SplitTask const& task) {
    constexpr int tries_per_effort = 10;
    std::vector candidates(tries_per_effort * task.effort, spread_evenly(task.sizes));
    Random random(task.seed);
    for (auto& labels : candidates) {
        random.shuffle(labels);
    }
    Splits const splits{.points = task.points,
                        .labelings = {candidates.begin(), candidates.end()},
                        .sizes = {task.sizes.begin(), task.sizes.end()},
                        .seed = task.seed,
                        .execution = task.execution};
    auto const values =
        divergence(splits, density_sums(splits, MergedRows(splits)), Divergence::kl).values;
    return candidates[std::ranges::min_element(values) - values.begin()];
}

}  // namespace epitome::detail
