/// Reads the graphs that `match` takes. Every fault is an InputError with file and line.
#pragma once

#include "epitome/jobs/match_job.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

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
