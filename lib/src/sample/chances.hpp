/// The chances of a frame's units, which are its rows or its clusters.
///
/// A unit's chance is its measure of size times a factor, but at most 1. The factor is such that
/// the expected size of the sample is the one asked for, in the whole frame or in each stratum.
/// Newton's method finds it, in two passes if no unit is certain and a few more otherwise. The sums
/// are of integers, so the ranks and the order of the units change no bit.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "epitome/core/streaming.hpp"

namespace epitome::detail {

/// Some units that are alike.
struct UnitLot {
    std::int32_t stratum = 0;
    double measure = 1;
    std::size_t cost = 1;  ///< What each adds to the size of a sample.
    std::size_t units = 1;
};

/// Shows this rank's units.
using UnitPass = std::function<void(std::function<void(UnitLot const&)> const&)>;

/// A sum of chances, in units of 2⁻⁶².
struct ChanceSum {
    __uint128_t total = 0;

    void add(double chance, std::size_t times = 1) {
        auto const units = static_cast<std::int64_t>(chance * 0x1p62);
        total += static_cast<__uint128_t>(std::max<std::int64_t>(units, 1)) * times;
    }
    [[nodiscard]] double value() const { return static_cast<double>(total) * 0x1p-62; }
    [[nodiscard]] std::size_t whole() const { return static_cast<std::size_t>(total >> 62); }
    ChanceSum operator+(ChanceSum const& other) const { return {total + other.total}; }
};

class Chances {
public:
    /// `sizes` has one entry, or one for each of the strata; each is positive, and at most what
    /// its units cost. Chances below `slight` are summed for `slight_sum`. Collective.
    Chances(UnitPass const& pass, std::span<std::size_t const> sizes, std::size_t strata,
            double largest_measure, double slight, Team const& team);

    [[nodiscard]] double of(double measure, std::int32_t stratum) const {
        constexpr double as_good_as_certain = 1 - 1e-12;
        double const chance = measure * factors_[factors_.size() == 1 ? 0 : stratum];
        return chance < as_good_as_certain ? chance : 1;
    }

    [[nodiscard]] double largest_measure() const { return largest_measure_; }
    [[nodiscard]] double slight() const { return slight_; }
    [[nodiscard]] double slight_sum(std::int32_t stratum) const {
        return slight_sums_[stratum].value();
    }

private:
    double largest_measure_;
    double slight_;
    std::vector<double> factors_;
    std::vector<ChanceSum> slight_sums_;
};

}  // namespace epitome::detail
