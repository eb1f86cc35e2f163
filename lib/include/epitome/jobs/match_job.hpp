/// The match of two named graphs: what `epitome match` and Python's `match` do, but for reading and
/// writing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "epitome/jobs/median_job.hpp"
#include "epitome/match/match.hpp"
#include "epitome/table/named_table.hpp"

namespace epitome {

/// Attributes of the nodes that are called x, y and z are their positions.
struct GraphsToMatch {
    NamedGraph source = {};
    NamedGraph target = {};
    std::optional<NamedInput> reference = {};  ///< The true pairs, to score against.
    std::vector<std::string> ignore = {};      ///< Attributes that are not to be compared.
    int base = 0;                              ///< What points without names are counted from.
};

struct MatchRequest {
    GraphsToMatch graphs = {};
    MatchOptions options = {};
    /// Called once the nodes have their numbers, before the long work. It may throw to cancel.
    std::function<void(NumberedProblem const&)> on_numbered = {};
};

[[nodiscard]] Options options_of(MatchRequest& request);

/// The column of a table of points that names them, from 0, if there is one.
[[nodiscard]] std::optional<std::size_t> column_of_names(NamedTable const& table);

/// One node a row. The other columns are attributes, unless they are just one to three of numbers:
/// those are the positions. Throws InputError, with the line, at a faulty cell.
[[nodiscard]] NamedGraph graph_of_points(NamedTable const& table);

/// A problem with graphs, names and any reference, whose only input matches nothing. Throws
/// InputError if the reference has a name that is no node.
[[nodiscard]] NumberedProblem number_graphs(GraphsToMatch graphs);

/// Its inputs are the matchers. Throws InputError where `number_graphs` or `match` does.
[[nodiscard]] MedianReport run_match(MatchRequest request);

}  // namespace epitome
