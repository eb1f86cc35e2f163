/// The labels of a streamed split, on their way from the regions to the ranks that read their rows.
#pragma once

#include <vector>

#include "epitome/jobs/streamed_split.hpp"
#include "score/prepared_table.hpp"
#include "sharing/bins.hpp"

namespace epitome::detail {

class LabelBins {
public:
    /// Collective. It has no use for a table in memory.
    explicit LabelBins(PreparedTable const& table);

    void add(RowBatch const& rows, LabelsView labels);

    /// Fills in all of the result but its report. Collective.
    void deliver(StreamedSplit& result) &&;

private:
    /// Rows that one rank has read, and whose labels share a bin.
    struct Stretch {
        RowRange rows;
        std::size_t bin;
    };

    [[nodiscard]] static std::vector<Stretch> stretches_of(std::vector<RowRange> const& own,
                                                           Team const& team);
    [[nodiscard]] Stretch const& stretch_of(std::size_t row) const;
    [[nodiscard]] Part part_of(std::size_t row);

    std::size_t ranks_;
    std::vector<RowRange> own_pieces_;
    std::vector<Stretch> stretches_;  ///< Of all ranks, in the table's order.
    Bins bins_;
    RowRange loaded_ = {};
    Labels labels_;  ///< Of the loaded rows.
};

}  // namespace epitome::detail
