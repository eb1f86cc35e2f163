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

#include "split/pieces/bins.hpp"
#include "split/pieces/distinct_cells.hpp"
#include "table/column_encoder.hpp"
#include "table/typing.hpp"

namespace epitome::detail {

/// What is known of a whole column.
struct ColumnDigest {
    /// A row for each distinct cell, or for a sample of them. Plain numbers have no rows.
    Column cells;
    CellCounts counts = {};
    bool is_complete = false;  ///< Whether `cells` has all the distinct ones.
    Convention convention = {};
    std::unordered_map<std::uint64_t, std::int32_t> row_of_hash = {};
};

struct TypedPiece {
    std::size_t first_row = 0;
    std::size_t rows = 0;
    /// By column: its values, unless it holds text or has no use.
    std::vector<std::vector<double>> numbers = {};
    /// By column: each cell's row in the digest, if that is complete.
    std::vector<std::vector<std::int32_t>> distinct = {};
    std::vector<std::uint64_t> group_keys = {};
};

class TypedPieces {
public:
    /// Collective. Refers to the pieces and to `streaming`.
    TypedPieces(TablePieces const& pieces, Selection const& selection, Streaming const& streaming,
                Execution const& execution);

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::vector<Role> const& roles() const { return roles_; }
    [[nodiscard]] std::vector<ColumnDigest> const& digests() const { return digests_; }

    /// Shows this rank's pieces in order. Throws CellError at a cell that does not fit its column.
    void for_each(std::function<void(TypedPiece const&)> const& visit,
                  Execution const& execution = {}) const;

    /// The error with its file and line, if the row is one of this rank's.
    [[nodiscard]] std::optional<InputError> located(CellError const& error) const;

    /// Frees the copies of the pieces.
    void release() { copies_.reset(); }

private:
    /// What the first pass gathers.
    struct Census;

    [[nodiscard]] bool has_use(std::size_t column) const;
    [[nodiscard]] Census take_census(Streaming const& streaming, Execution const& execution);
    [[nodiscard]] ColumnDigest digest_of(std::size_t column, Column::Kind kind,
                                         DistinctCells const& distinct,
                                         CellOptions const& asked) const;
    [[nodiscard]] Table fetch(std::size_t piece) const;
    void type_text(Column const& column, std::size_t j, TypedPiece& piece) const;
    void type_numbers(Column column, std::size_t j, TypedPiece& piece) const;

    TablePieces const& pieces_;
    std::vector<CellOptions> options_;
    std::vector<Role> roles_;
    std::optional<Bins> copies_;
    std::map<std::uint64_t, std::size_t> first_rows_;  ///< By place, for all ranks' pieces.
    std::size_t rows_ = 0;
    std::vector<ColumnDigest> digests_;
};

}  // namespace epitome::detail
