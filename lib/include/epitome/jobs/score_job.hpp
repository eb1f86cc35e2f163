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
    LabelsView labels = {};  ///< A row that is `unassigned` is left out.
    ScoreOptions options = {.measures = measure_names()};

    /// Empty, or a code from 0 per row, in place of the column that `selection` names. The same
    /// goes for the groups in `options`.
    std::span<std::int32_t const> strata = {};
    std::span<std::int32_t const> apart = {};

    /// From the labels' record, if there is one. A table that has this checksum, and so these rows,
    /// is refused if they have moved and the selection has no ID.
    std::string recorded_checksum = {};
    RowPlaces recorded_places = {};
};

[[nodiscard]] Options options_of(ScoreOptions& options);

/// One feature in some rows, in its column's unit.
struct FeatureSummary {
    /// The cells that are present; for an indicator, the rows that it marks.
    std::size_t count = 0;
    /// Of the cells that are present, or NaN; for an indicator, its share of the rows.
    double mean = 0;
    /// With the divisor n − 1, and NaN for fewer than two cells; for an indicator, √(p (1 − p)).
    double deviation = 0;
};

struct FeatureBalance {
    std::size_t feature = 0;
    FeatureSummary whole = {};
    std::vector<FeatureSummary> parts = {};

    /// The farthest part's mean from the whole's, in standard deviations, as in `mean_gap`.
    double gap = 0;
    /// The standardised difference: the largest for two parts, of their means' distance over the
    /// root of their mean variance (Austin, 2009). Where neither varies, the whole's variance
    /// serves.
    double difference = 0;
    /// Its mean over the random splits, if the options ask for a random baseline.
    std::optional<double> random_difference = {};
};

/// A split among random ones, by the sum of the features' squared standardised differences.
struct ChanceComparison {
    std::size_t draws = 0;
    std::size_t as_even = 0;    ///< The draws whose sum is at most the split's.
    std::size_t as_uneven = 0;  ///< Those whose sum is at least the split's.
    Labels example = {};        ///< The first draw.
};

struct ScoreReport {
    TableReport table = {};
    Score score = {};

    std::vector<FeatureBalance> balance = {};  ///< In the order of the table's columns.
    ChanceComparison chance = {};              ///< No draws without a random baseline.

    /// With groups, how many each part has rows of, and how many the table has.
    std::vector<std::size_t> groups = {};
    std::size_t distinct_groups = 0;
    std::size_t crossing_copies = 0;  ///< The rows that have an equal row in another part.
    /// The rows that have a copy or near copy in another part which chance does not explain.
    std::size_t leaked_rows = 0;
    /// With groups, those that have rows in several parts.
    std::optional<std::size_t> crossing_groups = {};
    /// With rows to keep apart, the values that are in fewer parts than they could be.
    std::optional<std::size_t> crowded_values = {};
    /// With strata, the most rows by which a part misses its share of one.
    std::optional<double> stratum_error = {};

    std::vector<Message> warnings = {};
    double seconds = 0;  ///< Without the encoding.
};

/// Move the request in, so that the table's cells can be freed once they are encoded. Throws
/// InputError unless each row has a label, and each of at least two parts has a row.
[[nodiscard]] ScoreReport run_score(ScoreRequest request);

}  // namespace epitome
