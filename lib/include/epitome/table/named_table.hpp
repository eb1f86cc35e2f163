/// A table together with where it came from. Files and frames both become one.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "epitome/core/message.hpp"
#include "epitome/table/table.hpp"

namespace epitome {

struct NamedTable {
    std::string name = {};  ///< For messages, such as a file's path. It may be empty.
    std::variant<Table, RowStream> content = {};

    /// Where a row starts, if the table comes from text or from several files. It may be slow.
    std::function<Location(std::size_t row)> location_of = {};
    /// Follows the message of a faulty cell in the first row, which may be a header.
    Message first_row_cure = {};

    std::vector<std::string> notes = {};  ///< What the reader recognised, as phrases for a summary.
    std::vector<Message> warnings = {};   ///< What the reader doubts.

    /// Keeps alive whatever a stream and `location_of` refer to.
    std::shared_ptr<void> owner = {};

    [[nodiscard]] std::size_t rows() const {
        auto const* const table = std::get_if<Table>(&content);
        if (table == nullptr) {
            return std::get<RowStream>(content).rows;
        }
        return table->empty() ? 0 : table->front().rows();
    }
};

/// The error with the table's name and the cell's line.
[[nodiscard]] InputError located(NamedTable const& table, CellError const& error);

/// The table's columns with their names alone, for `find_column` and the like.
[[nodiscard]] Table headings_of(NamedTable const& table);

/// A copy of the column at a position from 0, which must exist.
[[nodiscard]] Column column_at(NamedTable const& table, std::size_t position);

/// A copy of one column, by its name or its position from 1. Throws InputError if there is none.
[[nodiscard]] Column column_of(NamedTable const& table, std::string const& name);

/// Each row's ID as it is spelt. Throws InputError, with the line, at one that is missing or
/// recurs.
[[nodiscard]] std::vector<std::string> ids_of(NamedTable const& table, std::string const& column);

/// The table with these rows, in this order. Messages still give the lines that the rows came from.
[[nodiscard]] NamedTable with_rows(NamedTable const& table, std::span<std::size_t const> rows);

}  // namespace epitome
