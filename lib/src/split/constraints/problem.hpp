/// A split under constraints, reduced to units and the number of rows due to each part.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "epitome/split/split.hpp"
#include "split/constraints/levels.hpp"
#include "split/constraints/method.hpp"
#include "split/constraints/rounding.hpp"
#include "split/constraints/strata.hpp"
#include "split/constraints/units.hpp"

namespace epitome::detail {

/// Throws InputError for constraints that are past the limits or leave a part empty on any table.
void check_constraints(SplitOptions const& options);

/// Says that the fixed rows divide so many groups.
[[nodiscard]] std::string torn_sets_warning(std::size_t sets);

/// Says that the parts have other sizes than were `asked`, for this cause.
[[nodiscard]] std::string missed_sizes_warning(std::span<std::size_t const> sizes,
                                               std::span<std::size_t const> asked,
                                               std::string_view cause);

class Problem {
public:
    /// Refers to the task and to what the options refer to, which have passed `check_split`. Throws
    /// InputError if too few units are free to fill the parts.
    Problem(SplitTask const& task, SplitOptions const& options);
    Problem(Problem const&) = delete;
    Problem& operator=(Problem const&) = delete;

    [[nodiscard]] SplitTask const& task() const { return task_; }
    [[nodiscard]] SplitOptions const& options() const { return options_; }
    [[nodiscard]] Strata const& strata() const { return strata_; }
    [[nodiscard]] Units const& units() const { return units_; }
    [[nodiscard]] Levels const& levels() const { return levels_; }
    [[nodiscard]] std::size_t parts() const { return sizes_.size(); }

    /// The task's sizes, or the nearest that the pinned units allow.
    [[nodiscard]] std::span<std::size_t const> sizes() const { return sizes_; }

    /// The shares as fractions of 1, changed like the sizes.
    [[nodiscard]] std::span<double const> shares() const { return shares_; }

    /// Whether the shares that were asked for are all the same.
    [[nodiscard]] bool has_equal_shares() const;
    [[nodiscard]] bool has_fixed_rows() const;

    /// The rows that the free units owe to each stratum of each part.
    [[nodiscard]] Counts const& quotas() const { return quotas_; }

    /// A label for each unit, which meets the quotas as nearly as the units allow and spreads each
    /// part evenly along `order`.
    [[nodiscard]] Labels deal(std::span<Unit const> order) const;

    /// The result for these labels of the units, with a warning for each constraint missed.
    [[nodiscard]] Split conclude(Labels labels) const;

    /// 0 if `split` meets the sizes and the strata. Wrong sizes count for more than any strata.
    [[nodiscard]] std::size_t count_misses(Split const& split) const;

private:
    struct UnevenStrata {
        std::size_t count = 0;
        std::string worst;  ///< In words.
    };

    [[nodiscard]] Counts count_pinned_rows() const;
    [[nodiscard]] bool meets_sizes(std::span<std::size_t const> sizes) const;
    void make_room_for(Counts const& pinned);
    void require_a_unit_for_each_part(Counts const& pinned) const;
    void deal_rows(std::span<Row const> order, Labels& labels) const;
    [[nodiscard]] UnevenStrata find_uneven_strata(Split const& split) const;

    SplitTask const& task_;
    SplitOptions options_;
    Strata strata_;
    Units units_;
    Levels levels_;
    std::vector<std::size_t> sizes_;
    std::vector<double> shares_;
    Counts quotas_;
};

/// A method that honours constraints.
using ConstrainedMethod = Split (*)(Problem const& problem);

}  // namespace epitome::detail
