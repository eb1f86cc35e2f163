/// Enrols a trial's rows one after another, each by a coin that leans towards balance.
///
/// An arm's chance is its share, less a multiple of how far it is ahead among rows like the new
/// one: in all, in the row's stratum, and in each column's value and distance from the mean. As
/// that is linear, each row has the shares as its chances, but for a floor at a tenth of each
/// share. Unlike the minimisation of Pocock and Simon (1975), the coin leans little while the arms
/// are even, so it is harder to guess.
///
/// A group arrives as one unit, with its first row, and its later rows join it.
#pragma once

#include "epitome/core/random.hpp"
#include "epitome/split/split.hpp"

namespace epitome::detail {

/// The method whose extensions the coin draws.
inline constexpr char const* nearly_random_name = "nearly-random";

/// Whether the coin makes this split: an allocation with too few rows or groups to give each part
/// one, or any extension by the method `nearly-random`.
[[nodiscard]] bool is_by_coin(std::size_t rows, SplitOptions const& options);

[[nodiscard]] Split enrol_by_coin(Points points, SplitOptions const& options);

class BiasedCoin {
public:
    /// Takes the shares, the groups, the strata, the rows to keep apart and the slack. Without
    /// slack, no wall bounds the arms' sizes.
    BiasedCoin(Points points, SplitOptions const& options);

    /// Gives a part to each row that is `unassigned`. `steps` is empty, or has the step at which
    /// each row arrives. The order within a step is drawn by lot.
    [[nodiscard]] Labels draw(Labels labels, std::uint64_t seed,
                              std::span<std::int32_t const> steps = {}) const;

private:
    struct Enrolled;

    void count(std::size_t unit, Part part, Enrolled& enrolled) const;
    [[nodiscard]] std::vector<double> chances(std::size_t unit, Enrolled const& enrolled) const;

    std::vector<double> shares_;
    int slack_;
    std::vector<std::int32_t> unit_of_row_;
    std::vector<std::int32_t> strata_;              ///< Of the units.
    std::vector<std::vector<std::int32_t>> apart_;  ///< For each unit, the sets that it is in.
    Matrix<double> features_;                       ///< A row for each unit. The last is constant.
};

}  // namespace epitome::detail
