/// Matches two attributed graphs: several unlike matchers, and then their median.
///
///     auto const source = AttributedGraph::of_points(first_points);
///     auto const target = AttributedGraph::of_points(second_points);
///     Correspondence const images = match({source, target}).median.correspondence;
///
/// The median is the exact one under the distance `graph`, which weighs the matchers' votes with
/// the graphs' own evidence. The graphs may differ in size, and any node may stay unmatched. Memory
/// is a few numbers for each pair of a source and a target, and each matcher solves an assignment.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/median/attributed_graph.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/median.hpp"

namespace epitome {

/// Returns an image or `unmatched` for each source, and no target twice.
using Matcher = std::function<Correspondence(AttributedGraph const& source,
                                             AttributedGraph const& target, std::uint64_t seed)>;

/// Once added, a matcher is one of "all", and works wherever a built-in one does. It may be called
/// on any thread. Throws InputError if the name is taken.
void add_matcher(std::string name, Matcher matcher);

[[nodiscard]] std::vector<std::string> matcher_names();

/// What the name "all" stands for. Throws InputError where `run_matchers` would.
[[nodiscard]] std::vector<std::string> matchers_that_suit(AttributedGraphs const& graphs);

struct MatchOptions {
    /// Some of `matcher_names()`. The name "all" stands for each one that suits the graphs.
    std::vector<std::string> matchers = {"all"};
    std::uint64_t seed = 0;
    double lambda = 1;  ///< The weight of the graphs against the votes.
    Execution execution = {};
};

struct MatcherOutput {
    std::string name;
    Correspondence correspondence;
    double seconds = 0;
};

/// Throws InputError if a graph is malformed or past a limit, if the two have nothing to be
/// compared by, or if a matcher that is named does not suit them.
[[nodiscard]] std::vector<MatcherOutput> run_matchers(AttributedGraphs const& graphs,
                                                      MatchOptions const& options = {});

/// Throws InputError, with the matcher's name, unless it has given a correspondence of the graphs.
void check_matcher_output(MatcherOutput const& output, AttributedGraphs const& graphs);

/// The outputs as the inputs of a median. Throws InputError if there are none.
[[nodiscard]] CorrespondenceSet correspondences_of(std::span<MatcherOutput const> outputs,
                                                   std::size_t targets);

struct MatchResult {
    std::vector<MatcherOutput> matchers;
    MedianResult median;  ///< Its votes are those of the matchers.
};

/// Throws what `run_matchers` throws.
[[nodiscard]] MatchResult match(AttributedGraphs graphs, MatchOptions const& options = {});

}  // namespace epitome
