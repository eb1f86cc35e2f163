#include "epitome/table/table_pieces.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "table/column_builder.hpp"
#include "table/distinct_cells.hpp"
#include "table/piece_kinds.hpp"
#include "table/text_index.hpp"

namespace epitome {
namespace {

/// Takes one column out of all the pieces.
Column joined_column(std::span<Table> pieces, std::size_t j, Column::Kind kind) {
    if (pieces.size() == 1) {
        return std::move(pieces.front()[j]);
    }
    Column column{.kind = kind};
    TextIndex spellings;
    for (Table& piece : pieces) {
        auto const own = std::move(piece[j]);
        column.numbers.insert(column.numbers.end(), own.numbers.begin(), own.numbers.end());
        std::vector<std::int32_t> code_of(own.levels.size());
        std::ranges::transform(own.levels, code_of.begin(),
                               [&](auto const& level) { return spellings.number_of(level); });
        for (auto const code : own.codes) {
            column.codes.push_back(code == Column::missing_code ? code : code_of[code]);
        }
    }
    column.levels = std::move(spellings).release();
    return column;
}

/// A table in pieces knows only a sample of a long column's text. The warning is taken from that
/// sample here too, so that it is the same either way.
void warn_as_of_sample(Column& column, Column const& heading, CellOptions const& options) {
    detail::DistinctCells sample;
    if (column.kind != Column::Kind::text || column.fault || options.stays_text ||
        column.levels.size() < sample.capacity) {
        return;
    }
    sample.add(column, 0);
    sample.trim();
    if (detail::ColumnDigest digest(heading, column.kind, sample, options);
        digest.cells.kind == column.kind && !digest.cells.fault) {
        column.warning = std::move(digest.cells.warning);
        column.cure = std::move(digest.cells.cure);
    }
}

}  // namespace

void detail::take_doubt(Column& column, Column const& heading, CellOptions const& options) {
    if (!heading.warning.empty() && column.kind == Column::Kind::number &&
        !options.keeps_spellings) {
        column.warning = heading.warning;
        column.cure = heading.cure;
    }
}

std::vector<CellOptions> detail::cell_options_of(TablePieces const& pieces,
                                                 Selection const& selection) {
    try {
        return cell_options_for(pieces.headings, selection, pieces.cells);
    } catch (InputError const& error) {
        throw InputError({pieces.name}, error.message());
    }
}

void detail::PieceKinds::add(Table const& piece) {
    seen.resize(piece.size());
    for (std::size_t j = 0; j < piece.size(); ++j) {
        seen[j] |= piece[j].rows() > 0 ? 1U << static_cast<unsigned>(piece[j].kind) : 0;
    }
}

void detail::PieceKinds::merge(PieceKinds const& other) {
    seen.resize(std::max(seen.size(), other.seen.size()));
    std::ranges::transform(other.seen, seen, seen.begin(), std::bit_or());
}

Column::Kind detail::PieceKinds::of(std::size_t column) const {
    return column < seen.size() && seen[column] != 0
               ? static_cast<Column::Kind>(std::countr_zero(seen[column]))
               : Column::Kind::number;
}

bool detail::PieceKinds::keep_mixed_as_text(TablePieces const& pieces,
                                            std::span<CellOptions> options) const {
    bool any_is_mixed = false;
    for (std::size_t j = 0; j < seen.size(); ++j) {
        if (std::popcount(seen[j]) < 2) {
            continue;
        }
        if (std::exchange(options[j].stays_text, true)) {
            throw InputError({pieces.name},
                             fmt::format("column {} has one type in some files and another in "
                                         "others. Save them all alike",
                                         excerpt(pieces.headings[j].name)));
        }
        any_is_mixed = true;
    }
    return any_is_mixed;
}

NamedTable whole_table(TablePieces const& pieces, Selection const& selection,
                       Execution const& execution) {
    auto const asked = detail::cell_options_of(pieces, selection);
    auto options = asked;
    std::vector<Table> read(pieces.places.size());
    detail::PieceKinds kinds;
    do {
        kinds = {};
        for (std::size_t piece = 0; piece < read.size(); ++piece) {
            kinds.add(read[piece] = pieces.read(piece, options));
            report_progress(execution,
                            static_cast<double>(piece) / static_cast<double>(read.size()));
        }
    } while (kinds.keep_mixed_as_text(pieces, options));

    std::vector<std::size_t> starts = {0};
    for (Table const& piece : read) {
        starts.push_back(starts.back() + (piece.empty() ? 0 : piece.front().rows()));
    }
    Table table;
    for (std::size_t j = 0; j < asked.size(); ++j) {
        auto column = joined_column(read, j, kinds.of(j));
        column.name = pieces.headings[j].name;
        table.push_back(with_values_recognised(std::move(column), asked[j]));
        detail::take_doubt(table.back(), pieces.headings[j], asked[j]);
        warn_as_of_sample(table.back(), pieces.headings[j], asked[j]);
    }
    auto const location_of = [starts, in_piece = pieces.location_of](std::size_t row) {
        std::size_t const piece = std::ranges::upper_bound(starts, row) - starts.begin() - 1;
        return in_piece(piece, row - starts[piece]);
    };
    return {.name = pieces.name,
            .content = std::move(table),
            .location_of = location_of,
            .first_row_cure = pieces.first_row_cure};
}

}  // namespace epitome
