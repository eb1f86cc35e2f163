/// The first step of every job on a table, and the search for duplicates that goes with it.
#pragma once

#include <cstdint>
#include <vector>

#include "epitome/jobs/table_report.hpp"
#include "score/copies.hpp"

namespace epitome::detail {

struct PreparedTable {
    TableReport report;
    Fingerprints fingerprints;             ///< Empty if no column is in use.
    std::vector<std::int32_t> apart = {};  ///< For `SplitOptions`, if the selection has such.
    bool has_ids = false;
};

/// Encodes the table and frees its cells.
[[nodiscard]] PreparedTable prepare(NamedTable table, Selection const& selection,
                                    std::vector<Message>& warnings);

/// The number of rows that have a duplicate in another part. Adds a warning if they may be copies.
[[nodiscard]] std::size_t check_duplicates(PreparedTable const& table, LabelsView labels,
                                           std::vector<Message>& warnings);

}  // namespace epitome::detail
