/// Vectorised passes over one row of a dense cost matrix.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace epitome::detail {

struct RowSummary {
    bool is_whole;  ///< Whether every cost is a whole number or forbidden.
    bool has_forbidden;
    double largest;        ///< The greatest size of a cost that is not forbidden.
    std::size_t cheapest;  ///< Midway between the first and the last column of the least cost.
};

[[nodiscard]] RowSummary summarise_row(std::span<double const> costs);

/// Sets `columns` to those whose cost is not above the sum of the two duals by more than
/// `tolerance`.
void find_tight_columns(std::span<double const> costs, double row_dual, double const* column_duals,
                        double tolerance, std::vector<std::int32_t>& columns);

/// A column belongs to the group of its number modulo this.
inline constexpr std::size_t column_groups = 16;

/// In each group the first column of the least cost less dual plus jitter, or -1 if all are
/// forbidden.
[[nodiscard]] std::array<std::int32_t, column_groups> cheapest_by_group(
    std::span<double const> costs, double const* duals, double const* jitter);

}  // namespace epitome::detail
