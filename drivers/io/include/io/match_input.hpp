/// Reads the graphs that `match` takes. Every fault is an InputError with file and line.
#pragma once

#include <array>

#include "epitome/jobs/match_job.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

/// The usual headings over the two ends of an edge.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 4> edge_headings = {
    {{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"node1", "node2"}}};

/// The edges in a frame. Columns other than the ends' are their attributes.
[[nodiscard]] NamedGraph edges_of_frame(CellTable const& table, ReadingNotes& notes);

/// An empty path means none.
struct MatchFiles {
    Path source = {};
    Path target = {};
    Path reference = {};
    ReadOptions text = {};  ///< For tables of points.
};

/// Sets the graphs and the reference that `files` name. A graph is GraphML, GXL, a list of edges
/// under a header such as source,target, or else a table of points.
void read_graphs(MatchFiles const& files, GraphsToMatch& graphs, ReadingNotes& notes);

}  // namespace epitome::io
