/// A set of correspondence files, or a pair of graphs, as the bytes that travel between ranks.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "experiments/workload.hpp"
#include "workloads/consensus_method.hpp"

namespace epitome::experiments {

/// What is known of an instance setting before any instance is made.
struct MedianShape {
    std::size_t sources = 0;
    std::size_t targets = 0;
    bool holds_rankings = false;
    bool has_attributes = false;
    bool has_graphs = false;
    bool has_ties_or_gaps = false;  ///< Whether the problem has `rankings`.
    std::size_t inputs = 0;         ///< The rows, whatever their weights.
};

struct MedianData {
    NumberedProblem problem;
    WholeInputs whole = {};
    /// If matchers gave the inputs, the time that each took. The origins then have their names.
    std::vector<double> matcher_seconds = {};
};

/// Reads the `files` that `instance` names, or the source, the target and any reference of its
/// `pairs`. The only input of a pair matches nothing, as the matchers have yet to run. The
/// fingerprint covers no path, so the files may move.
[[nodiscard]] DataSet load_median_data(Settings const& instance);

/// Whether the first of the files holds rankings. Nothing if it cannot be read.
[[nodiscard]] std::optional<bool> starts_with_rankings(Settings const& instance);

/// Reads only the first few bytes.
[[nodiscard]] MedianShape shape_of_median_data(std::string_view bytes);

[[nodiscard]] MedianData unpack_median_data(std::string_view bytes);

/// Its sources and targets are counted from 0. A `truth` becomes its reference.
[[nodiscard]] NumberedProblem problem_of(CorrespondenceSet inputs, CorrespondenceView truth = {});

/// Gives the problem these graphs, and their edges.
void set_graphs(NumberedProblem& problem, AttributedGraphs graphs);

/// Calls the inputs "input 1" and so on.
void number_inputs(NumberedProblem& problem);

}  // namespace epitome::experiments
