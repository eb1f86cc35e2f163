#include "score/measures/merged_rows.hpp"

#include <algorithm>

#include "geometry/row_order.hpp"

namespace epitome::detail {

MergedRows::MergedRows(Splits const& splits) {
    auto const order = content_order(splits.points, 0, {splits.execution.threads});
    std::vector<Row> first_rows;
    for_each_run_of_copies(splits.points, order, [&](std::span<Row const> copies) {
        first_rows.push_back(copies.front());
        copies_.push_back(static_cast<std::uint32_t>(copies.size()));
        tally(splits, copies);
    });
    points_ = gather(splits.points, first_rows);
}

void MergedRows::tally(Splits const& splits, std::span<Row const> copies) {
    std::vector<std::uint32_t> slots;
    slots.reserve(splits.count() * copies.size());
    for (std::size_t split = 0; split < splits.count(); ++split) {
        for (Row const row : copies) {
            slots.push_back(static_cast<std::uint32_t>(splits.slot(split, row)));
        }
    }
    std::ranges::sort(slots);
    for (auto const slot : slots) {
        if (tallies_.size() == starts_.back() || tallies_.back().slot != slot) {
            tallies_.push_back({slot, 0});
        }
        ++tallies_.back().copies;
    }
    starts_.push_back(tallies_.size());
}

}  // namespace epitome::detail
