/// The tables that the split workload reads from files, and their form between ranks.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/jobs/split_job.hpp"
#include "epitome/split/labels.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

/// What is known of the rows beside their points. Each list is empty or has an entry a row.
struct RowFacts {
    std::size_t rows = 0;
    std::vector<std::int32_t> groups = {};
    std::vector<std::int32_t> strata = {};
    Labels fixed = {};
    std::vector<double> targets = {};
    bool targets_are_classes = false;
    std::vector<std::int32_t> apart = {};
    std::size_t features = 0;    ///< The columns of the points.
    std::size_t fresh_rows = 0;  ///< Of an instance. It is no part of a stored data set.
};

struct SplitTable {
    RowFacts facts;
    Matrix<float> points;
    std::vector<std::size_t> predictors = {};  ///< The points' columns that are not the target's.

    /// Rows of the same source that are not in the table, on which a model's true error is
    /// measured.
    Matrix<float> fresh_points = {};
    std::vector<double> fresh_targets = {};
    /// The columns of `points` that hold codes in place of indicators.
    std::vector<LevelColumn> levels = {};
    /// The k-NN model's leave-one-out errors that are known, by the number of neighbours.
    std::map<std::size_t, double> whole_errors = {};
};

/// The keys of scope data: `files`, and those that say how to read them.
[[nodiscard]] Keys split_data_keys();

[[nodiscard]] DataSet load_split_data(Settings const& instance);

/// The table's cells, which refer to `data`, and the selection that the instance makes of them.
[[nodiscard]] SplitRequest request_in(Settings const& instance, std::string_view data);

/// The table as `epitome score` would encode it, or with codes for very many indicators.
[[nodiscard]] SplitTable table_in(Settings const& instance, std::string_view data,
                                  bool keeps_codes);

/// The same without the points.
[[nodiscard]] RowFacts facts_in(std::string_view data);

}  // namespace epitome::experiments
