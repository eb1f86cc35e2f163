/// Vectorised passes over a run of costs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace epitome::detail {

/// Sets `columns` to those whose cost is not above the sum of the two duals by more than
/// `tolerance`.
void find_tight_columns(std::span<double const> costs, double row_dual, double const* column_duals,
                        double tolerance, std::vector<std::int32_t>& columns);

/// A column belongs to the group of its number modulo this.
inline constexpr std::size_t column_groups = 16;

/// A key that orders tied columns: a random number above the key's own place in its table.
[[nodiscard]] inline double tie_key(std::uint64_t random_bits, std::uint32_t place) {
    return static_cast<double>((random_bits >> 44U) << 32U | place);
}

/// In each group the column of the least cost less dual, or -1 if all are forbidden. Of tied ones
/// it is that of the least of `keys`, which may start anywhere in their table.
[[nodiscard]] std::array<std::int32_t, column_groups> cheapest_by_group(
    std::span<double const> costs, double const* duals, double const* keys);

}  // namespace epitome::detail
