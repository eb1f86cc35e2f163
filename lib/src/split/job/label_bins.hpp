/// The labels of a streamed split, on their way from the regions to rank 0.
#pragma once

#include "sharing/bins.hpp"
#include "table/encoded_rows.hpp"

namespace epitome::detail {

class LabelBins {
public:
    explicit LabelBins(EncodedRows const& rows);

    void add(RowBatch const& rows, LabelsView labels);
    /// Gives rank 0 a row's part. Collective.
    [[nodiscard]] std::function<Part(std::size_t)> deliver() &&;

private:
    Bins by_row_;
};

}  // namespace epitome::detail
