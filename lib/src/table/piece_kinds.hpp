#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "epitome/table/table_pieces.hpp"

namespace epitome::detail {

/// The options for each column. Throws InputError, with the table's name, if the selection does
/// not fit.
[[nodiscard]] std::vector<CellOptions> cell_options_of(TablePieces const& pieces,
                                                       Selection const& selection);

/// Gives a finished column the warning of its heading, if that applies.
void take_doubt(Column& column, Column const& heading, CellOptions const& options);

/// Which kinds each column has had in the pieces so far.
struct PieceKinds {
    std::vector<std::uint8_t> seen;  ///< A bit for each kind.

    void add(Table const& piece);
    void merge(PieceKinds const& other);
    [[nodiscard]] Column::Kind of(std::size_t column) const;

    /// Makes the columns stay text that were so in only some pieces, which have then lost their
    /// spellings in the others. Returns whether there are any. Throws InputError if they were told
    /// to stay text before.
    bool keep_mixed_as_text(TablePieces const& pieces, std::span<CellOptions> options) const;
};

}  // namespace epitome::detail
