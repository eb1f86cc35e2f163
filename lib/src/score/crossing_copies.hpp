/// Counts the rows that have an equal row in another part.
#pragma once

#include "sharing/meeting.hpp"
#include "table/encoded_rows.hpp"

namespace epitome::detail {

class CrossingCopies {
public:
    explicit CrossingCopies(EncodedRows const& rows)
        : team_(rows.team()), meeting_(rows.count(), sizeof(std::int64_t), rows.streaming()) {}

    void add(RowBatch const& batch, LabelsView labels);
    /// Collective. Call it once.
    [[nodiscard]] std::size_t count();

private:
    Team const& team_;
    Meeting meeting_;
};

}  // namespace epitome::detail
