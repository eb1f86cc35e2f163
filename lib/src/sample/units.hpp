/// What a sample draws: a frame's rows, or its clusters.
///
/// Units come as `EncodedRows`. Their list `order` holds their measures of size, if there are any.
/// A cluster has the number and stratum of its first row, the mean of its rows' points, the sum of
/// their measures, and their count as its only target.
#pragma once

#include <optional>

#include "epitome/core/random.hpp"
#include "sharing/bins.hpp"
#include "split/pieces/anchors.hpp"
#include "table/encoded_rows.hpp"

namespace epitome::detail {

[[nodiscard]] inline double measure_of(RowBatch const& units, std::size_t i) {
    return units.order.empty() ? 1 : units.order[i];
}

[[nodiscard]] inline std::int32_t stratum_of(RowBatch const& units, std::size_t i) {
    return units.strata.empty() ? 0 : units.strata[i];
}

[[nodiscard]] inline Anchor anchor_of(RowBatch const& units, std::size_t i) {
    return {units.points().row(i), static_cast<std::uint32_t>(derive_key(0, units.numbers[i]))};
}

/// The lists of the rows' batches that a draw needs.
[[nodiscard]] RowFormat unit_format(RowFormat const& rows);

class Clusters {
public:
    /// The rows have groups. Takes one pass, and refers to their `streaming`. Collective.
    explicit Clusters(EncodedRows const& rows);
    Clusters(Clusters const&) = delete;
    Clusters& operator=(Clusters const&) = delete;

    /// It shows all of this rank's clusters, whichever are wanted, and in no order.
    [[nodiscard]] EncodedRows const& units() const { return *units_; }
    [[nodiscard]] std::size_t crossing_strata() const { return crossing_strata_; }

private:
    [[nodiscard]] RowBatch summarise(RowBatch const& rows, RowFormat const& format);

    Bins bins_;
    std::optional<EncodedRows> units_;
    std::size_t crossing_strata_ = 0;
};

}  // namespace epitome::detail
