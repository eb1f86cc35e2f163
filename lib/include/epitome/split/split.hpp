/// A partition of a table's rows into parts that each look like the whole, by a method's name.
///
/// The command, the experiments and Python all come through here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/split/columns.hpp"
#include "epitome/split/labels.hpp"

namespace epitome {

struct SplitOptions;

/// A method of the caller's, which returns each row's part. `split` checks that every part has a
/// row, that groups stay whole and that fixed rows stay put, and warns if the parts do not have the
/// `sizes` asked for.
using SplitMethod = std::function<Labels(Points points, std::span<std::size_t const> sizes,
                                         SplitOptions const& options)>;

struct SplitOptions {
    static constexpr int min_effort = 1;
    static constexpr int max_effort = 9;
    static constexpr int max_slack = 100;

    /// One positive share a part, in any unit. Sizes follow by largest remainder.
    std::vector<double> shares = {1, 1};
    std::string method = "holdout";  ///< One of `split_method_names()`.
    std::uint64_t seed = 0;
    int effort = 3;  ///< Trades time for quality.

    /// Empty, or a code from 0 per row. Rows of one group stay in one part.
    std::span<std::int32_t const> groups = {};
    /// Empty, or a code from 0 per row. Each part gets its share of each stratum.
    std::span<std::int32_t const> strata = {};
    /// Whether all equal rows stay together, also those that repeat because the values are few.
    bool keep_duplicates_together = false;
    /// Empty, or per row the part that it must stay in, or `unassigned`.
    std::span<Part const> fixed = {};

    Execution execution = {};

    /// If set, it is run, and `method` is only its name. registry.hpp adds a method for good.
    SplitMethod own_method = {};

    /// The method `holdout` balances how hard the rows are to predict; the others ignore these.
    /// They should not be among the points' columns.
    std::vector<Target> targets = {};

    /// No columns, or a row of yes-or-no tags for each row, in which any value but 0 is a yes.
    /// After the method has run, a few rows trade places until each part has its share of each tag
    /// to within one row. A warning says if no such split was found.
    MatrixView<std::uint8_t> tags = {};

    /// Empty, or a code from 0 per row. Rows with one code go to different parts, as far as there
    /// are parts. Groups and sizes come first, and a warning names the rows that stay together.
    std::span<std::int32_t const> apart = {};
    /// Whether the shares and the strata count groups instead of rows.
    bool counts_groups = false;
    /// If no more rows are new than there are parts, they are drawn by lot, and each part stays at
    /// its share rounded up or down. This lets it be so many more rows off, which makes the next
    /// row's part harder to guess.
    int slack = 0;

    /// `fair` and `refined` balance the count of each of these columns' levels, as they would the
    /// mean of its standardised indicator.
    std::vector<LevelColumn> level_columns = {};

    /// Empty, or per row a number that stays with it, such as a hash of its ID or of its group.
    /// `holdout` shuffles by these in place of the rows' positions.
    std::span<std::uint64_t const> keys = {};

    /// Otherwise copies and near copies that chance does not explain stay in one part, under each
    /// built-in method that takes groups, and unless rows are to be kept apart.
    bool frees_copies = false;
    /// Whether two parts are the folds of a cross-validation. More equal parts always are.
    bool are_folds = false;

    /// Empty, or a finite value per row. The parts then follow one another in it, equal values stay
    /// together, and no method is run.
    std::span<double const> order = {};
    /// A row that is at most this far before the next part in `order` is left `unassigned`.
    double gap = 0;

    /// Whether the parts are a trial's arms. Copies are then free, odd rows go by lot, and a table
    /// may have too few rows to fill every part.
    bool is_allocation = false;
};

struct Split {
    Labels labels;
    std::vector<std::size_t> sizes;
    std::vector<std::string> warnings;  ///< Where the constraints could not all be met.
    /// False if groups kept a method that draws by lot from giving every row the same chances.
    bool has_equal_chances = true;
    std::size_t torn_groups = 0;  ///< Those whose fixed rows lie in several parts.
};

/// `points` must be finite, and may have no columns. Throws InputError for options that cannot
/// be met, such as a part of no rows.
[[nodiscard]] Split split(Points points, SplitOptions const& options = {});

/// Throws the InputError that `split` would, wherever the options and the number of rows show it.
void check_split(std::size_t rows, SplitOptions const& options);

[[nodiscard]] std::vector<std::string> split_method_names();

/// The sizes that `shares` give, by largest remainder; ties go to the earlier part. Throws
/// InputError for fewer than two shares, a share that is not positive, or a part of no rows.
[[nodiscard]] std::vector<std::size_t> part_sizes(std::size_t rows, std::span<double const> shares);

/// The number of rows that have an equal row in another part. Needs 8 bytes a row.
[[nodiscard]] std::size_t count_crossing_copies(Points points, LabelsView labels,
                                                Execution const& execution = {});

}  // namespace epitome
