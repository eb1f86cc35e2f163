/// The figures that train a model on a split, and say how well its test error is estimated.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "workloads/split_data.hpp"

namespace epitome::experiments {

[[nodiscard]] std::vector<std::string> model_figure_names();

/// Throws InputError unless the model figures that `method` asks for can be measured.
void check_model_figures(Settings const& method, RowFacts const& facts,
                         std::span<std::size_t const> sizes);

/// The points without the target's columns.
[[nodiscard]] Matrix<float> predictors_of(SplitTable const& table, Points points);

/// Measures the splits of one table, which must outlive it.
class ModelJudge {
public:
    explicit ModelJudge(SplitTable const& table) : table_(table) {}

    /// Those that `method` asks for, and perhaps more.
    [[nodiscard]] std::map<std::string, double> figures(Settings const& method, LabelsView labels,
                                                        Execution const& execution);

private:
    SplitTable const& table_;
    std::map<std::size_t, double> whole_table_errors_;  ///< By the number of neighbours.
};

}  // namespace epitome::experiments
