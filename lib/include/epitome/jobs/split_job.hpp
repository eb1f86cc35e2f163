/// A split of a table with named columns: what `epitome split` and Python's `split` do, but for
/// reading and writing.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "epitome/jobs/table_options.hpp"
#include "epitome/jobs/table_report.hpp"
#include "epitome/split/split.hpp"
#include "epitome/table/named_table.hpp"

namespace epitome {

struct SplitRequest {
    NamedTable table = {};
    Selection selection = {};

    /// Codes that are given here take the place of the columns that `selection` names. Give
    /// the shares or `folds`; with fixed rows, their parts' sizes serve if neither is given.
    /// Without a method, it is `holdout`. Under an order of dates, the gap is in days.
    SplitOptions options = {.shares = {}, .method = {}};
    std::size_t folds = 0;

    std::string fixed_name = {};  ///< Where the fixed rows come from, for messages.

    /// Empty, or a name for each part, fit for a cell and for a file.
    std::vector<std::string> part_names = {};

    /// Targets that are not columns of `table`. It has no columns, or a row for each of the
    /// table's.
    NamedTable target_table = {};
    /// For messages: the name of each code of `options.strata`.
    std::vector<std::string> stratum_names = {};
    /// For an allocation: empty, or the most rows in every part, in each, or in those named.
    std::vector<double> capacities = {};
    std::vector<std::string> capacity_names = {};
};

/// The parts and the method. The selection has its own list.
[[nodiscard]] Options options_of(SplitRequest& request);

/// The shares that the request stands for, on a table of so many rows. Throws InputError.
[[nodiscard]] std::vector<double> shares_of(SplitRequest const& request, std::size_t rows);

/// Throws InputError if the parts' names are not distinct, or could not name files.
void check_part_names(std::span<std::string const> names);

/// How a table is split. It follows from the options and the table's shape, and never from the
/// ranks, the threads or the memory.
struct Route {
    /// If so, the table is cut into regions that are split one by one, so ranks can share them.
    bool in_regions = false;
    bool in_order = false;  ///< Whether it is cut along a column, which ranks can share too.
    bool is_short = false;  ///< Whether the table has too few rows to gain by that.
    Message reason = {};    ///< Why it is split as a whole, as a clause.
};

struct SplitReport {
    TableReport table = {};
    Labels labels = {};  ///< A row in a gap is `unassigned`.
    std::vector<std::size_t> sizes = {};
    std::vector<std::size_t> groups = {};  ///< With groups, how many each part has rows of.
    std::vector<double> shares = {};
    std::string method = {};
    Route route = {};
    bool has_target = false;
    bool is_allocation = false;
    std::vector<std::string> part_names = {};  ///< The request's, or those of its capacities.
    std::vector<double> capacities = {};       ///< Empty, or one for each part.
    std::size_t rows_kept = 0;                 ///< The fixed rows.

    /// The largest distance of a part's mean from the table's, in standard deviations.
    double mean_gap = 0;
    /// The copies and near copies that chance does not explain, which stay together, and their
    /// sets.
    std::size_t copies = 0;
    std::size_t sets_of_copies = 0;
    std::size_t crossing_copies = 0;  ///< The rows that have an equal row in another part.

    std::vector<Message> warnings = {};
    double seconds = 0;  ///< Of the method alone.
};

/// Move the request in, so that the table's cells can be freed once they are encoded. Throws
/// InputError where the table and the options do not fit each other.
[[nodiscard]] SplitReport run_split(SplitRequest request);

}  // namespace epitome
