/// A table that is read a piece at a time: one too long for memory, or one in several files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/table/encoding.hpp"

namespace epitome {

/// The table cannot be taken in pieces, as by `run_streamed_split`. `what()` is the reason, as a
/// clause such as "the groups are too large".
class NeedsWholeTable : public std::runtime_error {
public:
    explicit NeedsWholeTable(Message const& reason) : std::runtime_error(reason.worded()) {}
};

/// The pieces of a table that one process reads. A piece is some rows that follow each other.
struct TablePieces {
    std::string name = {};  ///< For messages.
    /// Columns without cells. A heading's warning and cure apply if the column holds numbers.
    Table headings = {};
    CellOptions cells = {};  ///< How the table's text is spelt.

    /// One for each piece. Over all processes they differ, and rise with the rows.
    std::vector<std::uint64_t> places = {};

    /// A piece's columns, given the options for each. Cells in text come as from
    /// `ColumnBuilder::finish_as_spelt`, since only the whole column tells what they are.
    std::function<Table(std::size_t piece, std::span<CellOptions const> options)> read = {};
    /// Whether to store a piece costs less than to read it again.
    bool is_slow_to_read = true;

    /// Of a row, counted from 0 in its piece. It may be slow.
    std::function<Location(std::size_t piece, std::size_t row)> location_of = {};
    Message first_row_cure = {};  ///< As for `NamedTable`.
};

/// The table of which these are all the pieces, in order. They are read on the threads of
/// `execution`. Throws InputError.
[[nodiscard]] NamedTable whole_table(TablePieces const& pieces, Selection const& selection,
                                     Execution const& execution = {});

}  // namespace epitome
