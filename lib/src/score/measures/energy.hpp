/// The energy distance (Székely and Rizzo) from each part to the whole, and the test built on it.
///
/// For a part of n rows out of N it is 2·across/(n N) − within/n² − all/N², where each term sums
/// the distances over ordered pairs of rows: from the part to the table, within the part, and
/// within the table. A random part has the expected value (1/n − 1/N) times the mean distance
/// between two rows, and the *ratio* divides by that.
#pragma once

#include <span>
#include <string>

#include "score/measures/merged_rows.hpp"
#include "score/measures/splits.hpp"

namespace epitome::detail {

/// Each batch holds `within` and `across` for slot 0, then for slot 1, and so on.
struct EnergySums {
    BatchSums batches;
    std::string sample = {};

    [[nodiscard]] static std::size_t within(std::size_t slot) { return 2 * slot; }
    [[nodiscard]] static std::size_t across(std::size_t slot) { return 2 * slot + 1; }
};

/// Visits every pair of distinct rows once.
///
/// The three terms cancel to one part in 10⁷ and more for a good split. The ratio is accurate all
/// the same: they add the very same single-precision distances, in double precision.
[[nodiscard]] EnergySums exact_energy_sums(Splits const& splits, MergedRows const& merged);

/// The same sums along random directions, where one sort gives them. A distance is a constant
/// times the mean length of its projections, so the energy is unbiased up to that constant, which
/// the ratio cancels. Unlike a sample of rows, this keeps the balance that a good split has.
[[nodiscard]] EnergySums projected_energy_sums(Splits const& splits, std::size_t directions);

/// Unless exact sums would take a core about ten seconds or more.
[[nodiscard]] bool has_exact_energy(Splits const& splits);

/// The term `all`, given the sums over some batches.
[[nodiscard]] double sum_of_all_distances(Splits const& splits, std::span<double const> sums);

/// The worst part's ratio; 0 if all rows are equal.
[[nodiscard]] Figures energy_ratio(Splits const& splits, EnergySums const& sums);

/// The energy test for splits of whole groups, which it shuffles. On a long table, the statistic
/// and its distribution both come from one sample.
[[nodiscard]] Figures energy_test_of_groups(Splits const& splits);

inline constexpr std::size_t energy_test_shuffles = 199;

/// Appends the p-value of a split that so many of the shuffles are at least as uneven as.
void add_p_value(std::size_t as_uneven, Figures& figures);

}  // namespace epitome::detail
