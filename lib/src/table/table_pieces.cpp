#include "epitome/table/table_pieces.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "core/in_order.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "table/column_builder.hpp"
#include "table/distinct_cells.hpp"
#include "table/piece_kinds.hpp"
#include "table/text_index.hpp"

namespace epitome {
namespace {

/// Puts the pieces of one column together.
class ColumnJoiner {
public:
    /// About so many pieces of this length will come.
    void add(Column& piece, std::size_t pieces) {
        if (pieces == 1) {
            column_ = std::move(piece);
            return;
        }
        std::vector<std::int32_t> code_of;
        spellings_.add_numbers(
            std::vector<std::string_view>(piece.levels.begin(), piece.levels.end()), code_of);
        for (auto& code : piece.codes) {
            code = code == Column::missing_code ? code : code_of[code];
        }
        auto const append = [&](auto& all, auto const& more) {
            all.reserve(all.empty() ? std::min<std::size_t>(more.size(), 1 << 20) * pieces * 9 / 8
                                    : 0);
            all.insert(all.end(), more.begin(), more.end());
        };
        append(column_.numbers, piece.numbers);
        append(column_.codes, piece.codes);
    }

    Column finish(Column::Kind kind, std::string name) && {
        if (column_.levels.empty()) {
            column_.levels = std::move(spellings_).release();
        }
        column_.kind = kind;
        column_.name = std::move(name);
        return std::move(column_);
    }

private:
    Column column_;
    TextIndex spellings_;
};

/// A table in pieces knows only a sample of a long column's text. That sample tells here too
/// whether it stays text, and with which warning, which also spares reading each of a million IDs.
Column typed(Column column, Column const& heading, CellOptions const& options) {
    detail::DistinctCells sample;
    if (!options.stays_text && column.levels.size() >= sample.capacity) {
        sample.add(column, 0);
        sample.trim();
        if (detail::ColumnDigest digest(heading, column.kind, sample, options);
            digest.cells.kind == Column::Kind::text && !digest.cells.fault) {
            column.warning = std::move(digest.cells.warning);
            column.cure = std::move(digest.cells.cure);
            return column;
        }
    }
    column = with_values_recognised(std::move(column), options);
    detail::take_doubt(column, heading, options);
    return column;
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
        // The milder option serves text, and leaves it to join the forms of an accented word.
        if (std::exchange(options[j].keeps_spellings, true) &&
            std::exchange(options[j].stays_text, true)) {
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
    std::size_t const count = pieces.places.size();
    std::vector<ColumnJoiner> joiners;
    std::vector<std::size_t> starts;
    detail::PieceKinds kinds;
    do {
        kinds = {};
        joiners.assign(asked.size(), {});
        starts = {0};
        detail::parallel_in_order(
            count, execution, Table(),
            [&](std::size_t i, Table& piece) { piece = pieces.read(i, options); },
            [&](Table& piece) {
                kinds.add(piece);
                starts.push_back(starts.back() + (piece.empty() ? 0 : piece.front().rows()));
                for (std::size_t j = 0; j < piece.size(); ++j) {
                    joiners[j].add(piece[j], count);
                }
            });
    } while (kinds.keep_mixed_as_text(pieces, options));

    Table table;
    for (std::size_t j = 0; j < asked.size(); ++j) {
        auto column = std::move(joiners[j]).finish(kinds.of(j), pieces.headings[j].name);
        table.push_back(typed(std::move(column), pieces.headings[j], asked[j]));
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
