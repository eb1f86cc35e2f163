#include "score/crossing_copies.hpp"

#include <algorithm>

#include "sharing/combine.hpp"

namespace epitome::detail {

void CrossingCopies::add(RowBatch const& batch, LabelsView labels) {
    for (std::size_t i = 0; i < batch.fingerprints.size(); ++i) {
        if (std::int64_t const part = labels[i]; part != unassigned) {
            meeting_.add(batch.fingerprints[i], &part);
        }
    }
}

std::size_t CrossingCopies::count() {
    std::vector<std::size_t> crossing(1);
    meeting_.for_each(2, [&](Meeting::Notes parts) {
        auto const differ =
            std::ranges::adjacent_find(parts, std::not_equal_to(), note_at<std::int64_t>);
        crossing.front() += differ == parts.end() ? 0 : parts.size();
    });
    add_up(team_, crossing);
    return crossing.front();
}

}  // namespace epitome::detail
