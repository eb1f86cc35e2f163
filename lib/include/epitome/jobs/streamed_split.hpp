/// A split that never holds its table: on several processes, or in less memory than the table
/// takes.
///
/// Each process reads its own pieces and sorts their rows into the table's regions. Regions are
/// dealt to the processes, and split one at a time. The labels are those of `run_split`, whatever
/// the processes, the pieces and the memory.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>

#include "epitome/core/streaming.hpp"
#include "epitome/jobs/split_job.hpp"
#include "epitome/table/table_pieces.hpp"

namespace epitome {

struct RowRange {
    std::size_t first = 0;
    std::size_t count = 0;
};

struct StreamedSplit {
    /// Without labels and points.
    SplitReport report = {};
    /// The rows of each piece that this rank has read.
    std::vector<RowRange> own_pieces = {};
    /// The part of one of those rows. It is fast if the rows are asked for in order, and each can
    /// be asked for again.
    std::function<Part(std::size_t row)> part_of = {};
    /// After this, `part_of` serves rank 0 alone, for all rows. Collective.
    std::function<void()> gather_labels = {};
};

/// Throws NeedsWholeTable if the options rule out `run_streamed_split`, whatever the table.
void check_streamable(SplitRequest const& request);

/// Every rank of the team calls this with its own pieces. The request's table is not used. Throws
/// InputError, perhaps on one rank alone, and NeedsWholeTable once it knows the table's shape.
[[nodiscard]] StreamedSplit run_streamed_split(TablePieces const& pieces,
                                               SplitRequest const& request,
                                               Streaming const& streaming);

}  // namespace epitome
