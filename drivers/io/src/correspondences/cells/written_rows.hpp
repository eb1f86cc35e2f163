/// Writes the lines of a table of names, so that they are read back as they are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "correspondence/name_text.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// Lines under construction. Append a cell's content to `text`, and then end the cell. Each
/// thread's has a cache line of its own.
struct alignas(64) WrittenRows {
    char separator = '\t';
    detail::TextBuffer text = {};
    std::size_t cell_start = 0;
    /// May be set where no cell can hold a separator, a quote or a line end, which spares a search.
    bool has_plain_text = false;

    /// Puts the cell in quotes if it needs them. With `guards`, a formula gets an apostrophe.
    void end_cell(bool guards = false);

    void add(std::string_view cell, bool guards = false) {
        text += cell;
        end_cell(guards);
    }

    /// For a cell that cannot need quotes, such as a number.
    void add_plain(std::string_view cell = {}) {
        text += cell;
        text += separator;
        cell_start = text.size();
    }

    void add_count(std::int64_t count) {
        fmt::format_int const digits(count);
        add_plain({digits.data(), digits.size()});
    }

    void end_row() {
        text.shrink_to(text.size() - 1);
        text += '\n';
    }
};

/// Whether it is fit for `WrittenRows::has_plain_text`.
[[nodiscard]] bool is_plain_text(std::string_view text, char separator);
[[nodiscard]] inline bool is_plain_text(ElementNames const& names, char separator) {
    return is_plain_text(names.stem(), separator) && is_plain_text(names.all_endings(), separator);
}

/// `add_rows(rows, first, last)` spells the lines for a few hundred of `count` items. Several
/// threads call it at once, and the lines reach the file in order. Each starts from a copy of
/// `style`.
void write_rows(OutputFile& file, WrittenRows const& style, std::size_t count, int threads,
                std::function<void(WrittenRows&, std::size_t, std::size_t)> const& add_rows);

}  // namespace epitome::io
