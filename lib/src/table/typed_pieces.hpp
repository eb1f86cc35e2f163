/// The first pass over a table in pieces, which learns what its columns hold, and the pieces as
/// that makes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "epitome/table/table_pieces.hpp"
#include "sharing/bins.hpp"
#include "table/distinct_cells.hpp"
#include "table/typed_table.hpp"

namespace epitome::detail {

class TypedPieces final : public TypedTable {
public:
    /// Collective. Refers to the pieces and to `streaming`. Throws InputError, also at an ID that
    /// is missing or recurs.
    TypedPieces(TablePieces const& pieces, Selection const& selection, Streaming const& streaming,
                Execution const& execution);

    [[nodiscard]] Column const& cells(std::size_t column) const override {
        return digests_[column].cells;
    }
    [[nodiscard]] CellCounts const& counts(std::size_t column) const override {
        return digests_[column].counts;
    }
    void for_each(std::function<void(Piece)> const& visit,
                  Execution const& execution) const override;

    [[nodiscard]] auto const& places() const { return pieces_.places; }
    /// By place, for all ranks' pieces.
    [[nodiscard]] auto const& first_rows() const { return first_rows_; }

private:
    /// What the first pass gathers.
    struct Census;

    void throw_located(CellError const& error) const override;
    [[nodiscard]] Census take_census(Execution const& execution);
    [[nodiscard]] ColumnDigest digest_of(std::size_t column, Column::Kind kind,
                                         DistinctCells& distinct) const;
    void count_sampled(std::size_t column, Column::Kind kind);
    void check_ids(std::size_t column) const;
    /// Fills `table`, whose memory it keeps, and returns it.
    Table& fetch(std::size_t piece, Table& table) const;
    /// Gives a column of a piece its values, and returns each cell's row in the digest, if that has
    /// all.
    std::vector<std::int32_t> type_cells(Column& column, std::size_t j,
                                         std::size_t first_row) const;

    TablePieces const& pieces_;
    std::vector<CellOptions> asked_;
    std::vector<CellOptions> options_;  ///< Columns of mixed kinds stay text under these.
    std::optional<Bins> copies_;
    std::map<std::uint64_t, std::size_t> first_rows_;  ///< By place, for all ranks' pieces.
    std::vector<ColumnDigest> digests_;
};

}  // namespace epitome::detail
