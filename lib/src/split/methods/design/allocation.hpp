/// Labels of units under search, and how far they are from what the design asks.
///
/// Every demand is a *line*: an amount that each part should hold within a band. One line counts
/// rows, one for each stratum counts its rows, and one for each set to be kept apart counts the
/// units that hold its rows. Moving a unit takes time in proportion to the lines that it is on.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "score/apart.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// By how much the amounts lie outside their bands, the weightiest demand first.
struct Misses {
    std::int64_t sizes = 0;
    std::int64_t apart = 0;
    std::int64_t strata = 0;

    auto operator<=>(Misses const&) const = default;
};

/// Gives a unit another part. If `partner` is another unit, that one takes its place.
struct Change {
    Unit unit = 0;
    Part to = 0;
    Unit partner = 0;
};

class Allocation {
public:
    /// The bands of sizes and strata reach from what `labels` gives to the exact share, and further
    /// by `tolerance`, a share of each amount. So at first only the sets can be missed.
    Allocation(Problem const& problem, Labels labels, ApartSets const& sets, double tolerance = 0);

    [[nodiscard]] Problem const& problem() const { return problem_; }
    [[nodiscard]] Labels const& labels() const { return labels_; }
    [[nodiscard]] Misses const& misses() const { return misses_; }

    /// Whether some line would come nearer to its bands if the unit left its part.
    [[nodiscard]] bool is_in_the_way(Unit unit) const;

    /// Returns the change that undoes this one.
    Change apply(Change change);

private:
    struct Entry {
        std::uint32_t line = 0;
        std::int32_t amount = 0;
    };
    struct Cell {
        std::int32_t held = 0;
        std::int32_t least = 0;
        std::int32_t most = 0;

        [[nodiscard]] std::int64_t lack() const { return held < least ? least - held : 0; }
        [[nodiscard]] std::int64_t excess() const { return held > most ? held - most : 0; }
    };

    [[nodiscard]] std::span<Entry const> entries(Unit unit) const;
    [[nodiscard]] std::int64_t& misses_on(std::size_t line);
    void list_entries(ApartSets const& sets);
    void set_bands(std::size_t line, double tolerance);
    void count(Unit unit, int sign);

    Problem const& problem_;
    Labels labels_;
    std::size_t first_set_;  ///< Line 0 is the sizes, and those before this one are strata.
    std::vector<Entry> entries_;
    std::vector<std::size_t> starts_;  ///< Of each unit's entries.
    Matrix<Cell> cells_;               ///< Lines by parts.
    std::vector<std::int64_t> lacks_;  ///< Of each line, over all parts.
    Misses misses_;
};

/// The unit of each row.
[[nodiscard]] std::vector<Unit> units_of_rows(Units const& units, std::size_t rows);

/// The part of each unit, given that of each row.
[[nodiscard]] Labels labels_of_units(Units const& units, LabelsView labels_of_rows);

/// The same sets, each as the distinct units that hold its rows. Those of one unit are dropped.
[[nodiscard]] ApartSets sets_of_units(ApartSets sets, std::span<Unit const> unit_of_row);

}  // namespace epitome::detail
