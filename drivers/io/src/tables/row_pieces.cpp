/// Pieces of the tables whose rows can be read from anywhere.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "io/table_file.hpp"
#include "table/column_builder.hpp"
#include "table/piece_kinds.hpp"
#include "table/stream_columns.hpp"

namespace epitome::io {

std::vector<std::uint64_t> PieceShare::places(std::size_t pieces) const {
    std::size_t const first = pieces * index / count;
    std::vector<std::uint64_t> own(pieces * (index + 1) / count - first);
    std::iota(own.begin(), own.end(), first);
    return own;
}

TablePieces pieces_of_rows(std::string const& name, Table headings, std::size_t rows,
                           RowReader read, PieceShare share) {
    constexpr std::size_t cells_per_piece = 1 << 19;
    std::size_t const length = 1 + (share.is_cut ? cells_per_piece / (headings.size() + 1) : rows);
    auto const places = share.places((rows + length - 1) / length);
    auto read_piece = [=, read = std::move(read)](std::size_t piece,
                                                  std::span<CellOptions const> options) {
        std::size_t const first = places[piece] * length;
        return read(first, std::min(length, rows - first), options);
    };
    return {.name = name,
            .headings = std::move(headings),
            .places = places,
            .read = std::move(read_piece),
            .location_of = [name](std::size_t, std::size_t) { return Location{name}; }};
}

bool needs_digits(std::span<double const> numbers, CellOptions const& options) {
    auto const is_long = [](double number) { return std::abs(number) >= 0x1p53; };
    return options.stays_text || (options.keeps_spellings && std::ranges::any_of(numbers, is_long));
}

bool needs_digits(TablePieces const& matrix, Selection const& selection) {
    auto const options = detail::cell_options_of(matrix, selection);
    auto const is_name = [](CellOptions const& own) {
        return own.keeps_spellings || own.stays_text;
    };
    auto const is_text = [](Column const& column) { return column.kind == Column::Kind::text; };
    for (std::size_t piece = 0; piece < matrix.places.size(); ++piece) {
        if (std::ranges::any_of(options, is_name) &&
            std::ranges::any_of(matrix.read(piece, options), is_text)) {
            return true;
        }
    }
    return false;
}

TablePieces pieces_of_matrix(NamedTable const& matrix, PieceShare share,
                             IntegerSpeller const& spell) {
    auto const read = [spell, stream = std::get<RowStream>(matrix.content)](
                          std::size_t first, std::size_t rows,
                          std::span<CellOptions const> options) {
        Table piece(stream.columns);
        read_columns(stream, first, rows, piece);
        for (std::size_t j = 0; spell && j < stream.columns; ++j) {
            if (needs_digits(piece[j].numbers, options[j])) {
                piece[j] = column_as_spelt(spell(first, rows, j), options[j]);
            }
        }
        return piece;
    };
    auto pieces = pieces_of_rows(matrix.name, headings_of(matrix), matrix.rows(), read, share);
    pieces.is_slow_to_read = false;
    return pieces;
}

Column column_as_spelt(std::vector<std::string> const& cells, CellOptions const& options) {
    std::vector<std::string_view> const views(cells.begin(), cells.end());
    return epitome::column_as_spelt(views, options);
}

}  // namespace epitome::io
