/// The labels of a streamed split, on their way from the regions to rank 0.
#pragma once

#include <cstddef>
#include <functional>

#include "split/pieces/bins.hpp"
#include "split/pieces/row_batch.hpp"

namespace epitome::detail {

class LabelBins {
public:
    /// Holds about `budget` bytes in memory.
    LabelBins(std::size_t rows, std::size_t budget, Streaming const& streaming);

    /// The parts are below 1,024.
    void add(RowBatch const& rows, LabelsView labels);

    /// The rows that have an equal row in another part. Collective. Call it once.
    [[nodiscard]] std::size_t count_crossing_copies();

    /// Gives rank 0 a row's part. Collective.
    [[nodiscard]] std::function<Part(std::size_t)> deliver() &&;

private:
    Team const& team_;
    Bins by_row_;
    Bins by_fingerprint_;
};

}  // namespace epitome::detail
