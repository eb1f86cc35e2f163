#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/table/encoding.hpp"
#include "table/categories.hpp"
#include "table/extremes.hpp"
#include "table/number_summary.hpp"
#include "table/roles.hpp"
#include "table/row_batch.hpp"
#include "table/slice.hpp"

namespace epitome::detail {

/// What a column of distinct cells stands for.
struct CellCounts {
    std::vector<std::size_t> copies = {};  ///< Of each. Empty if the column has all its rows.
    /// If the cells are only a sample: the column's distinct values, those of them that occur once,
    /// and its cells that are present. Otherwise 0.
    std::size_t levels = 0;
    std::size_t alone = 0;
    std::size_t present = 0;
};

/// What the passes learn of a column's numbers. Those of several pieces can be merged.
struct NumberSurvey {
    NumberSummary summary = {};
    Extremes extremes = {};
    bool may_be_index = false;
    bool are_whole = true;
    bool rise = true;  ///< Within each piece.

    /// After the first pass.
    void merge(NumberSurvey const& other) {
        extremes.merge(other.extremes);
        are_whole = are_whole && other.are_whole;
        rise = rise && other.rise;
    }

    [[nodiscard]] bool has_infinity() const {
        return extremes.count() > 0 &&
               (std::isinf(extremes.lowest().value) || std::isinf(extremes.highest().value));
    }
};

/// Encodes one column. The whole column goes through `survey`, then `accumulate`, then, after one
/// call of `plan`, through `write`. Text ignores the slices' numbers.
class ColumnEncoder {
public:
    /// `column` needs its cells only if it is text, categorical, a group or a stratum.
    ColumnEncoder(Column const& column, std::size_t index, Role const& role, std::size_t rows,
                  CellCounts const& counts = {});

    void survey(Slice slice);
    void accumulate(Slice slice);
    /// Whether the column holds each of a range of whole numbers once, or most of them in order.
    [[nodiscard]] bool counts_rows() const;
    /// Before `plan`.
    void leave_out(ColumnReport::Use reason) { report_.use = reason; }
    /// With `as_code`, a column of levels becomes one feature.
    void plan(bool as_code);
    /// Fills the column's features from the row `at` on, and adds each cell's hash to its row's
    /// fingerprint.
    void write(Slice slice, RowBatch& batch, std::size_t at, std::size_t first_feature) const;

    [[nodiscard]] NumberSurvey& numbers() { return numbers_; }
    [[nodiscard]] bool takes_numbers() const;
    [[nodiscard]] ColumnReport const& report() const { return report_; }
    [[nodiscard]] std::vector<Feature> const& features() const { return features_; }
    [[nodiscard]] Categories const& categories() const { return categories_; }

    /// A cell so far from the others that, once standardised, they can hardly be told apart.
    [[nodiscard]] std::optional<Extremes::Cell> outlier() const;

    /// Figures that depend on the column's values, but not on its name, unit or order.
    [[nodiscard]] std::vector<double> const& signature() const { return signature_; }

private:
    /// The encoded values of a feature that is 0 or 1.
    struct Indicator {
        float off;
        float on;
    };

    void examine_categories(Column const& column, Role const& role, CellCounts const& counts);
    void add_indicator(Feature::Kind kind, std::string level, std::size_t count);

    std::size_t index_;
    std::size_t rows_;
    bool may_be_faulty_;
    ColumnReport report_;
    NumberSurvey numbers_;
    Categories categories_;
    std::vector<Feature> features_;
    std::vector<Indicator> indicators_;
    std::vector<double> signature_;
};

}  // namespace epitome::detail
