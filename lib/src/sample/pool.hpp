/// A first, cheap phase of a draw, which leaves some 64 times the sample to choose from.
///
/// A unit of slight chance is hit a Poisson number of times, in proportion to that chance. The hits
/// then share their stratum's sum of slight chances equally. Given their number they are
/// multinomial, so each unit's expected share is exactly its chance, and the sum is unchanged. A
/// stratum expects at least 64 hits, so that it has none with a chance of 10⁻²⁸.
#pragma once

#include "sample/chances.hpp"
#include "sample/units.hpp"
#include "split/pieces/regions.hpp"

namespace epitome::detail {

/// The chance below which a unit is slight, in a sample of about this size.
[[nodiscard]] double slight_chance(std::size_t size, std::size_t features);

class Pool {
public:
    /// Takes one pass. Refers to the units and the chances. Collective.
    Pool(EncodedRows const& units, Chances const& chances, std::uint64_t seed,
         Execution const& execution);

    /// That of the units, with one more target: the chance in the second phase.
    [[nodiscard]] RowFormat const& format() const { return format_; }
    [[nodiscard]] std::span<std::size_t const> units_by_stratum() const { return kept_; }
    /// Of this rank's units.
    [[nodiscard]] RegionSample const& anchors() const { return anchors_; }

    /// Shows this rank's part of the pool, and empties it.
    void take(EncodedRows::Visit const& visit);

private:
    [[nodiscard]] double luck_of(Row number) const;
    /// The hits that a unit expects. Infinite if it is not slight.
    [[nodiscard]] double rate_of(double measure, std::int32_t stratum) const;
    void add(RowBatch const& batch);

    Chances const& chances_;
    std::uint64_t key_;
    RowFormat of_units_;
    RowFormat format_;
    Bins bins_;
    std::size_t added_ = 0;
    std::vector<double> hits_per_chance_;  ///< By stratum, as are the next two.
    std::vector<std::size_t> hits_;
    std::vector<std::size_t> kept_;
    RegionSample anchors_;
};

}  // namespace epitome::detail
