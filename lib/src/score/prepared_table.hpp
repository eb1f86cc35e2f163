/// The first step of every job on a table.
#pragma once

#include <memory>

#include "epitome/jobs/table_report.hpp"
#include "epitome/table/table_pieces.hpp"
#include "table/table_encoder.hpp"

namespace epitome::detail {

struct PreparedTable {
    /// Encodes the table and frees its cells. The rows refer to the report's points.
    void prepare(NamedTable table, Selection const& selection, std::vector<Message>& warnings);
    /// Learns how to encode a table in pieces, and refers to those and to `streaming`. The report
    /// has no checksum yet. Collective.
    void prepare(TablePieces const& source, Selection const& selection, Streaming const& streaming,
                 Execution const& execution, std::vector<Message>& warnings);

    TableReport report;
    std::unique_ptr<TypedTable> pieces;   ///< Null for a table in memory.
    std::optional<TableEncoder> encoder;  ///< For a table in memory, it only describes the rows.
    std::optional<EncodedRows> rows;
    std::vector<std::int32_t> apart;  ///< For `SplitOptions`, if the selection has such.
};

}  // namespace epitome::detail
