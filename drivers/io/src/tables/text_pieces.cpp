/// Cuts a table in text into pieces, without reading what comes before a piece.
///
/// A piece starts at a line from which rows follow. That is a guess where quoted cells hold line
/// ends. If it is wrong, the piece before it ends inside a quote, and its reader finds that out.
#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/text_table.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t bytes_per_piece = 1 << 21;

[[noreturn]] void refuse_to_cut() {
    throw NeedsWholeTable("its quoted cells hold lines that look like rows");
}

}  // namespace

bool TextTable::starts_rows(std::string_view text) const {
    constexpr int rows_to_judge = 4;
    try {
        DelimitedReader reader(text, layout_.separator, {});
        Record record;
        for (int row = 0; row < rows_to_judge && reader.next(record); ++row) {
            if (!fits(record) || std::ranges::count(record.bytes, '"') % 2 != 0) {
                return false;
            }
        }
        return true;
    } catch (InputError const&) {
        return false;
    }
}

std::size_t TextTable::row_start_from(std::size_t offset) const {
    constexpr int most_tries = 1000;
    auto const body = layout_.body.text;
    auto const next_line = [&](std::size_t from) {
        return std::min(body.find_first_not_of("\r\n", body.find_first_of("\r\n", from)),
                        body.size());
    };
    if (offset == 0) {
        return 0;
    }
    std::size_t start = next_line(offset);
    for (int tries = 0; tries < most_tries; ++tries, start = next_line(start)) {
        if (starts_rows(body.substr(start))) {
            return start;
        }
    }
    return next_line(offset);
}

std::string_view TextTable::text_of_piece(std::size_t place) const {
    std::size_t const start = row_start_from(place * bytes_per_piece);
    std::size_t const end = row_start_from((place + 1) * bytes_per_piece);
    if (start > end) {
        refuse_to_cut();
    }
    return layout_.body.text.substr(start, end - start);
}

Table TextTable::read_piece(std::size_t place, std::span<CellOptions const> options) {
    auto const text = text_of_piece(place);
    try {
        return read_rows({text}, options, {});
    } catch (InputError const&) {
        // Only now is it worth counting the lines above, and reading past the piece's end.
        std::size_t const line = line_at(text.data());
        DelimitedReader reader({text.begin(), layout_.body.text.end()}, layout_.separator, name_,
                               line);
        for (Record record; reader.next(record) && record.bytes.begin() < text.end();) {
            if (record.bytes.end() > text.end()) {
                refuse_to_cut();
            }
        }
        return read_rows({text, line}, options, {});
    }
}

TablePieces TextTable::pieces(PieceShare share) {
    oddities_.clear();
    TablePieces pieces{.name = name_, .cells = cell_options_};
    for (auto const& name : layout_.names) {
        pieces.headings.push_back({.name = name});
    }
    for (auto const& [j, cell] : layout_.doubtful_points) {
        auto& heading = pieces.headings[j];
        heading.warning =
            fmt::format("column {} is read with decimal points, but ", excerpt(heading.name));
        heading.cure = doubt_about_point(cell);
    }
    auto const places = places_ = pieces.places =
        share.places(share.is_cut ? layout_.body.text.size() / bytes_per_piece + 1 : 1);
    pieces.read = [=, this](std::size_t piece, std::span<CellOptions const> options) {
        return share.is_cut ? read_piece(places[piece], options)
                            : read_rows(layout_.body, options, {});
    };
    pieces.location_of = [=, this](std::size_t piece, std::size_t row) {
        return location_in(share.is_cut ? text_of_piece(places[piece]) : layout_.body.text, row);
    };
    if (layout_.header.text.empty()) {
        pieces.first_row_cure = ". If this line names the columns, give " + mention("header");
    }
    return pieces;
}

}  // namespace epitome::io
