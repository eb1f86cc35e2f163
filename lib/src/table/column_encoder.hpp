#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "epitome/table/categories.hpp"
#include "epitome/table/encoding.hpp"
#include "table/extremes.hpp"
#include "table/number_summary.hpp"
#include "table/roles.hpp"

namespace epitome::detail {

/// One column's numbers in the rows from `first` on.
struct Slice {
    double const* values;
    std::size_t stride;
    std::size_t first;
    std::size_t rows;

    [[nodiscard]] double operator[](std::size_t i) const { return values[i * stride]; }
};

/// Encodes one column. The whole column goes through `survey`, then `accumulate`, then, after one
/// call of `plan`, through `write`. Text ignores the slices' numbers.
class ColumnEncoder {
public:
    /// `column` needs its cells only if it is text, categorical, a group or a stratum.
    ColumnEncoder(Column const& column, std::size_t index, Role const& role, std::size_t rows);

    void survey(Slice slice);
    void accumulate(Slice slice);
    void plan();
    void write(Slice slice, Matrix<float>& points, std::size_t first_feature) const;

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

    void examine_categories(Column const& column, Role const& role);
    void add_indicator(Feature::Kind kind, std::string level, std::size_t count);
    [[nodiscard]] bool takes_numbers() const;

    std::size_t index_;
    std::size_t rows_;
    bool may_be_index_;
    ColumnReport report_;
    NumberSummary numbers_;
    Extremes extremes_;
    Categories categories_;
    std::vector<Feature> features_;
    std::vector<Indicator> indicators_;
    std::vector<double> signature_;
};

}  // namespace epitome::detail
