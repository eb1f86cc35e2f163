/// The figures of a split trial: the measures of `score`, and those that only experiments have.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "epitome/split/split.hpp"
#include "workloads/split_data.hpp"
#include "workloads/split_models.hpp"

namespace epitome::experiments {

/// The keys that choose and tune the measures.
[[nodiscard]] std::vector<Key> split_figure_keys();

[[nodiscard]] std::vector<std::string> split_figure_names(Settings const& run);

/// Throws InputError unless such a table, in parts of these sizes, can be measured.
void check_split_figures(Settings const& method, RowFacts const& facts,
                         std::vector<std::size_t> const& sizes);

[[nodiscard]] double largest_difference(std::span<std::size_t const> a,
                                        std::span<std::size_t const> b);

/// Measures the splits of one table, which must outlive it.
class SplitJudge {
public:
    /// All splits of the table are estimated from the same samples, which `seed` picks.
    SplitJudge(SplitTable const& table, std::uint64_t seed)
        : table_(table), seed_(seed), models_(table) {}

    /// As `split_figure_names` lists them.
    [[nodiscard]] std::vector<double> figures(Settings const& method, LabelsView labels,
                                              std::span<std::size_t const> asked_sizes,
                                              Execution const& execution);

private:
    SplitTable const& table_;
    std::uint64_t seed_;
    ModelJudge models_;
};

}  // namespace epitome::experiments
