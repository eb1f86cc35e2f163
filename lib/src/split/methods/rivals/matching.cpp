#include "epitome/core/random.hpp"
#include "split/methods/rivals/pairing.hpp"
#include "split/methods/rivals/rivals.hpp"

namespace epitome::detail {

Labels matching_split(SplitTask const& task) {
    auto const partners = least_pairing(task.points);
    Part const larger = task.sizes[1] > task.sizes[0] ? 1 : 0;
    Labels labels(partners.size(), larger);  // The part of a row left single.
    Random random(task.seed);
    for (Row row = 0; row < partners.size(); ++row) {
        if (row < partners[row]) {
            labels[row] = static_cast<Part>(random.below(2));
            labels[partners[row]] = 1 - labels[row];
        }
    }
    return labels;
}

}  // namespace epitome::detail
