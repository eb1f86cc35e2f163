#include "correspondences/pair_rows.hpp"

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "core/text.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome::io {

std::optional<std::size_t> column_called(std::span<std::string const> header,
                                         std::string_view name) {
    auto const found = std::ranges::find_if(header, [&](std::string cell) {
        std::ranges::replace(cell, ' ', '_');
        return same_name(cell, name);
    });
    return found == header.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - header.begin());
}

std::optional<std::vector<double>> confidences_in(CellTable const& table,
                                                  std::optional<std::size_t> column,
                                                  std::span<std::size_t const> rows, bool is_piece,
                                                  ReadingNotes& notes) {
    if (!column || *column >= table.columns()) {
        return std::vector<double>();
    }
    std::vector<double> confidences(rows.size());
    bool are_plain = table.may_have_plain_numbers(*column);
    for (std::size_t i = 0; i < rows.size() && are_plain; ++i) {
        auto const cell = table.cell(rows[i], column);
        if (!read_number(cell, '.', confidences[i]) || !std::isfinite(confidences[i])) {
            confidences[i] = 1;
            are_plain = table.is_missing_number(cell);
        }
    }
    if (are_plain) {
        return confidences;
    }
    if (is_piece) {
        return std::nullopt;
    }
    confidences = table.numbers(*column, rows, notes.warnings);
    std::ranges::replace_if(
        confidences, [](double value) { return std::isnan(value); }, 1);
    return confidences;
}

std::string_view label_in(CellTable const& table, std::size_t row,
                          std::optional<std::size_t> column) {
    auto const cell = table.cell(row, column);
    return is_utf8(cell) && !is_missing_mark(cell) ? cell : std::string_view();
}

bool add_pieces(CellTable& table, FileBytes const& bytes, std::vector<Message>& warnings,
                std::function<bool()> const& add_rows) {
    constexpr std::ptrdiff_t bytes_released_at_once = 1 << 20;
    auto const columns = table.columns();
    char const* released = table.piece_text().data();
    do {
        if (table.columns() > columns || !add_rows()) {
            return false;
        }
        if (char const* const done = table.piece_text().data();
            done - released > bytes_released_at_once) {
            bytes.release({released, done});
            released = done;
        }
    } while (table.next_piece(warnings));
    return true;
}

bool add_pieces(CellTable& table, InputFile& file, ReadingNotes& notes,
                std::function<bool()> const& add_rows) {
    return add_pieces(table, *file.held, notes.warnings, [&] {
        auto const seen =
            std::max<std::ptrdiff_t>(table.piece_text().end() - file.unchecked.begin(), 0);
        if (file.unchecked.substr(0, seen).find('\0') != std::string::npos) {
            (void)as_text(file.bytes, file.path);
        }
        file.unchecked.remove_prefix(seen);
        return add_rows();
    });
}
}  // namespace epitome::io
