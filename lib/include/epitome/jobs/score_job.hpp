/// The measures of any split of a table with named columns: what `epitome score`, Python's `score`
/// and the report on a split show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "epitome/jobs/table_options.hpp"
#include "epitome/jobs/table_report.hpp"
#include "epitome/split/score.hpp"
#include "epitome/table/named_table.hpp"

namespace epitome {

struct ScoreRequest {
    NamedTable table = {};
    Selection selection = {};
    LabelsView labels = {};
    ScoreOptions options = {.measures = measure_names()};

    /// Empty, or a code from 0 per row, in place of the columns that `selection` names.
    std::span<std::int32_t const> groups = {};
    std::span<std::int32_t const> strata = {};
};

[[nodiscard]] Options options_of(ScoreOptions& options);

/// Each part against the whole in one feature.
struct FeatureBalance {
    std::size_t feature = 0;
    /// In the column's unit, over the cells that are present (NaN if none is); for an indicator,
    /// its share of the rows. The whole's is `Feature::mean`.
    std::vector<double> part_means;
    /// The farthest part's mean from the whole's, in standard deviations.
    double gap = 0;
};

struct ScoreReport {
    TableReport table = {};
    Score score = {};

    std::vector<FeatureBalance> balance = {};  ///< In the order of the table's columns.
    /// The same for one random split with these sizes, if the options ask for a random baseline.
    std::vector<FeatureBalance> random_balance = {};

    std::size_t crossing_copies = 0;  ///< The rows that have an equal row in another part.
    /// With groups, those that have rows in several parts.
    std::optional<std::size_t> crossing_groups = {};
    /// With strata, the most rows by which a part misses its share of one.
    std::optional<double> stratum_error = {};

    std::vector<Message> warnings = {};
    double seconds = 0;  ///< Without the encoding.
};

/// Move the request in, so that the table's cells can be freed once they are encoded. Throws
/// InputError unless each row has a part, and each of at least two parts has a row.
[[nodiscard]] ScoreReport run_score(ScoreRequest request);

}  // namespace epitome
