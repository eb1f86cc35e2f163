/// The sets of rows that go to a part together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/split/split.hpp"
#include "split/constraints/strata.hpp"

namespace epitome::detail {

using Unit = Row;

/// How many of a unit's rows belong to a stratum.
struct Portion {
    Stratum stratum = 0;
    std::uint32_t rows = 0;
};

/// Unit i is row i, unless groups bind some rows together. Then the units are the groups,
/// numbered by their contents. A set whose fixed rows lie in several parts
/// is torn into one unit for each, and its free rows join the largest.
class Units {
public:
    /// Refers to the points, the strata and `options.fixed`.
    Units(Points points, Strata const& strata, SplitOptions const& options);

    [[nodiscard]] bool are_rows() const { return starts_.empty(); }
    [[nodiscard]] std::size_t count() const { return are_rows() ? points_.rows() : kinds_.size(); }
    [[nodiscard]] std::size_t columns() const { return points_.columns(); }
    [[nodiscard]] std::size_t torn_sets() const { return torn_sets_; }

    [[nodiscard]] std::size_t size(Unit unit) const {
        return are_rows() ? 1 : starts_[unit + 1] - starts_[unit];
    }

    /// The unit's i-th row, in an order that is as good as random.
    [[nodiscard]] Row row(Unit unit, std::size_t i) const {
        return are_rows() ? unit : rows_[starts_[unit] + i];
    }

    [[nodiscard]] std::span<float const> position(Unit unit) const { return positions().row(unit); }
    /// For each unit, the mean of its rows.
    [[nodiscard]] Points positions() const { return are_rows() ? points_ : centres_.view(); }
    [[nodiscard]] Matrix<float> positions(std::span<Unit const> units) const {
        return gather(positions(), units);
    }

    /// The part that the unit must go to, or `unassigned`.
    [[nodiscard]] Part pin(Unit unit) const {
        if (fixed_.empty()) {
            return unassigned;
        }
        return are_rows() ? fixed_[unit] : pins_[unit];
    }

    /// The `pin` of every unit.
    [[nodiscard]] Labels pins() const;

    /// By rising stratum. Not for units that `are_rows()`.
    [[nodiscard]] std::span<Portion const> portions(Unit unit) const {
        return {portions_.data() + portion_starts_[unit],
                portions_.data() + portion_starts_[unit + 1]};
    }

    /// Equal for units with equal portions, which can trade places without changing any count.
    [[nodiscard]] std::uint64_t kind(Unit unit) const {
        return are_rows() ? static_cast<std::uint64_t>(strata_.of(unit)) : kinds_[unit];
    }

    /// All units, in an order that only the seed and their contents decide.
    [[nodiscard]] std::vector<Unit> shuffled(std::uint64_t seed, Execution const& execution) const;

    [[nodiscard]] Labels labels_of_rows(Labels labels_of_units) const;

private:
    void list_rows(std::span<Row const> order, std::span<Unit const> unit_of_row,
                   std::size_t units);
    void count_portions();
    void find_centres();

    Points points_;
    Strata const& strata_;
    LabelsView fixed_;
    std::vector<Row> rows_;
    std::vector<Row> starts_;
    std::vector<Portion> portions_;
    std::vector<Row> portion_starts_;
    std::vector<std::uint64_t> kinds_;
    Labels pins_;
    Matrix<float> centres_;
    std::size_t torn_sets_ = 0;
};

}  // namespace epitome::detail
