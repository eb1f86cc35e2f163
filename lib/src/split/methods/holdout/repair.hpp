/// Repairs a shuffle by a few swaps, and leaves every unit's chances as they were.
///
/// A shuffle of N rows is off by about √N rows, so a few swaps give most of the balance and leave
/// the rest random (Krieger, Azriel and Kapelner, 2019). The parts are first cut into equal slots,
/// such as four and one for 80/20. The swaps treat all slots alike, so a unit is in the end as
/// likely to be in any of them as it was before.
#pragma once

#include <functional>

#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// The numbers whose sums over the slots are to be equal.
struct Balance {
    std::size_t width = 0;
    std::function<void(Row, std::span<float>)> of_row = {};
    /// Whether all count alike, and those that go together as less than their number. Otherwise
    /// each counts by its scale.
    bool is_whitened = false;
    /// The swaps end once the squared imbalance is this share of what chance gives.
    double enough = 0;
};

/// `order` lists the free units as they were shuffled, and `labels` has every unit's part. Only
/// units of one kind trade places, so the sizes and the strata stay as they are.
void repair_shuffle(Problem const& problem, std::span<Unit const> order, Balance const& balance,
                    Labels& labels);

}  // namespace epitome::detail
