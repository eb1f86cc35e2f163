/// Writes the lines of a table of names, so that they are read back as they are.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "io/files.hpp"

namespace epitome::io {

/// Lines under construction. Append a cell's content to `text`, and then end the cell.
struct WrittenRows {
    char separator = '\t';
    std::string text = {};
    std::size_t cell_start = 0;

    /// Puts the cell in quotes if it needs them. With `guards`, a formula gets an apostrophe.
    void end_cell(bool guards = false);
    void add(std::string_view cell, bool guards = false) {
        text += cell;
        end_cell(guards);
    }
    /// For a cell that cannot need quotes, such as a number.
    void end_plain_cell() {
        text += separator;
        cell_start = text.size();
    }
    void end_row() { text.back() = '\n'; }
};

/// `add_rows(rows, first, last)` spells the lines for a few dozen of `count` items. Several threads
/// call it at once, and the lines reach the file in order.
void write_rows(OutputFile& file, char separator, std::size_t count, int threads,
                std::function<void(WrittenRows&, std::size_t, std::size_t)> const& add_rows);

}  // namespace epitome::io
