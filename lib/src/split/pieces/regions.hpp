/// Cuts a long table into regions of near rows, which are then split apart from each other.
///
/// A small sample fixes the cuts, so that whoever has them can tell any row's region. The regions
/// depend on the table alone. That is why threads, ranks and a limit on memory change no label.
///
/// A stratum that is longer than a region is cut on its own, and shorter ones are packed whole.
/// Each such *bundle* is due its exact share of each part, and so is each of its regions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "epitome/core/streaming.hpp"
#include "split/constraints/rounding.hpp"
#include "split/pieces/anchors.hpp"

namespace epitome::detail {

/// About the most rows in a region.
[[nodiscard]] std::size_t region_rows(std::size_t columns);

/// The anchors of about 256 rows for each region.
struct RegionSample {
    std::vector<float> positions;
    std::vector<std::uint32_t> ties;
    std::vector<std::int32_t> strata;
    std::vector<Row> rows;

    /// Whether the row with this number belongs to the sample.
    [[nodiscard]] static bool takes(std::size_t row, std::size_t columns);

    void add(Row row, Anchor anchor, std::int32_t stratum);
    [[nodiscard]] Anchor anchor(std::size_t index, std::size_t columns) const {
        return {std::span(positions).subspan(index * columns, columns), ties[index]};
    }
    auto fields() { return std::tie(positions, ties, strata, rows); }
};

class Regions {
public:
    /// `stratum_rows` has one entry if there are no strata, or if groups may cross them. The
    /// strata of the sample, and those given to `of`, are then ignored. Without columns the regions
    /// have random rows, and need no sample. Collective: each rank brings its part of the sample.
    Regions(RegionSample const& sample, std::size_t columns, std::size_t most_rows,
            std::span<std::size_t const> stratum_rows, Team const& team);

    [[nodiscard]] std::size_t count() const { return bundles_.back().last_region; }
    [[nodiscard]] std::size_t of(Anchor anchor, std::int32_t stratum) const;

    /// The rows of each region in each part, by unbiased rounding. All are multiples of `divisor`.
    [[nodiscard]] Counts draw_sizes(std::span<std::size_t const> rows_by_region,
                                    std::span<double const> shares, std::uint64_t seed,
                                    std::size_t divisor) const;

private:
    struct Bundle {
        std::size_t first_region = 0;
        std::size_t last_region = 0;  ///< One past it.

        auto operator<=>(Bundle const&) const = default;
    };
    /// Members of the sample, under the regions that they are to be cut into.
    using Ranges = std::map<Bundle, RegionSample>;

    void bundle(std::span<std::size_t const> stratum_rows, std::size_t most);
    [[nodiscard]] Bundle bundle_of(std::int32_t stratum) const {
        return bundles_[bundles_.size() == 1 ? 0 : bundle_of_stratum_[stratum]];
    }
    [[nodiscard]] Ranges deliver(Ranges ranges, Team const& team) const;
    void cut(RegionSample const& members, Bundle range, Ranges& halves);

    std::size_t columns_;
    std::vector<Bundle> bundles_;
    std::vector<std::size_t> bundle_of_stratum_;
    // Plane r parts the regions before r from the others of a range.
    std::vector<float> directions_;
    std::vector<float> heights_;
    std::vector<std::uint32_t> ties_;
};

}  // namespace epitome::detail
