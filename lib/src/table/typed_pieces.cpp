#include "table/typed_pieces.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "epitome/core/random.hpp"
#include "sharing/combine.hpp"
#include "sharing/meeting.hpp"
#include "table/column_builder.hpp"
#include "table/encoding_plan.hpp"
#include "table/piece_kinds.hpp"
#include "table/strata.hpp"

namespace epitome::detail {

struct TypedPieces::Census {
    PieceKinds kinds;
    std::vector<DistinctCells> distinct;
    std::map<std::uint64_t, std::size_t> rows_by_place;

    auto fields() { return std::tie(kinds.seen, distinct, rows_by_place); }

    void merge(Census const& other) {
        kinds.merge(other.kinds);
        for (std::size_t j = 0; j < distinct.size(); ++j) {
            distinct[j].merge(other.distinct[j]);
        }
        rows_by_place.insert(other.rows_by_place.begin(), other.rows_by_place.end());
    }
};

TypedPieces::TypedPieces(TablePieces const& pieces, Selection const& selection,
                         Streaming const& streaming, Execution const& execution)
    : TypedTable(pieces.name, streaming),
      pieces_(pieces),
      asked_(cell_options_of(pieces, selection)),
      options_(asked_) {
    locating([&] {
        roles_ = roles_of(pieces.headings, selection);
        Census census;
        do {
            census = take_census(execution);
            combine(streaming.team, census);
        } while (census.kinds.keep_mixed_as_text(pieces, options_));
        for (auto const& [place, rows] : census.rows_by_place) {
            first_rows_[place] = std::exchange(rows_, rows_ + rows);
        }
        check_table_size(rows_, roles_.size());
        for (std::size_t j = 0; j < roles_.size(); ++j) {
            digests_.push_back(digest_of(j, census.kinds.of(j), census.distinct[j]));
        }
        for (std::size_t j = 0; j < roles_.size(); ++j) {
            if (roles_[j].is_id) {
                check_ids(j);
            }
            count_sampled(j, census.kinds.of(j));
        }
    });
}

TypedPieces::Census TypedPieces::take_census(Execution const& execution) {
    constexpr std::size_t bytes_of_copies = 8 << 20;
    auto const count = pieces_.places.size();
    if (pieces_.is_slow_to_read) {
        copies_.emplace(count, bytes_of_copies, streaming_);
    }
    Census census;
    census.distinct.resize(roles_.size());
    for (std::size_t i = 0; i < count; ++i) {
        auto piece = pieces_.read(i, options_);
        census.rows_by_place[pieces_.places[i]] = piece.front().rows();
        std::string copy;
        for (std::size_t j = 0; j < piece.size(); ++j) {
            auto& column = piece[j];
            auto const& role = roles_[j];
            if (!role.has_use()) {
                column = {};
            } else if ((column.kind == Column::Kind::text && (role.is_feature || role.is_order)) ||
                       role.needs_distinct_cells()) {
                census.distinct[j].add(column, pieces_.places[i]);
            }
            if (copies_) {
                pack(column.kind, copy);
                pack(column.numbers, copy);
                pack(column.codes, copy);
                pack(column.levels, copy);
            }
        }
        census.kinds.add(piece);
        if (copies_) {
            copies_->add_whole(i, std::move(copy));
        }
        report_progress(execution, static_cast<double>(i) / static_cast<double>(count));
    }
    return census;
}

ColumnDigest TypedPieces::digest_of(std::size_t column, Column::Kind kind,
                                    DistinctCells& distinct) const {
    distinct.trim();
    ColumnDigest digest(pieces_.headings[column], kind, distinct, asked_[column]);
    if (auto& fault = digest.cells.fault) {
        auto const first = digest.firsts[fault->row()];
        fault = CellError(first_rows_.at(first >> 32) + static_cast<std::uint32_t>(first),
                          fault->problem());
    }
    return digest;
}

// The sample does not tell how many values there are. Classes are needed one and all.
void TypedPieces::count_sampled(std::size_t column, Column::Kind kind) {
    auto& digest = digests_[column];
    auto const& role = roles_[column];
    bool const has_levels = digest.cells.kind == Column::Kind::text || role.is_categorical;
    if (!digest.is_sample || !(has_levels || role.sorts_rows())) {
        return;
    }
    auto const found = count_values(column);
    digest.counts = {digest.counts.copies, found.distinct, found.alone, found.total};
    if ((role.is_target && has_levels) ||
        (role.is_stratum && !takes_quantiles(digest.cells.kind, found.total, found.alone))) {
        Table table;
        DistinctCells all{std::numeric_limits<std::size_t>::max()};
        for (std::size_t i = 0; i < pieces_.places.size(); ++i) {
            all.add(fetch(i, table)[column], pieces_.places[i]);
        }
        combine(streaming_.team, all);
        digest = digest_of(column, kind, all);
    }
}

void TypedPieces::check_ids(std::size_t column) const {
    Meeting meeting(rows_, sizeof(std::size_t), streaming_);
    std::size_t unfit = rows_;
    TypedTable::for_each([&](Piece piece) {
        Slice const& ids = piece[column];
        for (std::size_t i = 0, row = ids.first; i < ids.rows; ++i, ++row) {
            meeting.add(ids.identity(i), &row);
            unfit = ids.is_missing(i) ? std::min(unfit, row) : unfit;
        }
    });
    meeting.for_each(2, [&](Meeting::Notes notes) {
        std::vector<std::size_t> rows(notes.size());
        std::ranges::transform(notes, rows.begin(), note_at<std::size_t>);
        std::ranges::nth_element(rows, rows.begin() + 1);
        unfit = std::min(unfit, rows[1]);
    });
    combine(streaming_.team, unfit, [](auto& into, auto other) { into = std::min(into, other); });
    if (unfit == rows_) {
        return;
    }
    std::string id;
    TypedTable::for_each([&](Piece piece) {
        Slice const& ids = piece[column];
        if (std::size_t const i = unfit - ids.first; i < ids.rows && !ids.is_missing(i)) {
            id = ids.codes != nullptr ? ids.levels[ids.codes[i]] : fmt::format("{}", ids[i]);
        }
    });
    throw unfit_id(unfit, cells(column).name, id);
}

Table& TypedPieces::fetch(std::size_t piece, Table& table) const {
    if (!copies_) {
        return table = pieces_.read(piece, options_);
    }
    auto const copy = copies_->read(piece);
    std::string_view rest = copy;
    table.resize(roles_.size());
    for (auto& column : table) {
        unpack(rest, column.kind);
        unpack(rest, column.numbers);
        unpack(rest, column.codes);
        unpack(rest, column.levels);
    }
    return table;
}

std::vector<std::int32_t> TypedPieces::type_cells(Column& column, std::size_t j,
                                                  std::size_t first_row) const {
    auto const& digest = digests_[j];
    std::vector<std::int32_t> distinct;
    auto const& role = roles_[j];
    bool const has_all =
        !digest.is_sample && !digest.firsts.empty() &&
        (digest.cells.kind == Column::Kind::text || role.is_categorical || role.sorts_rows());
    auto const row_of = [&](std::uint64_t hash) {
        auto const row = digest.row_of_hash.at(hash);
        return row >= 0 ? row : throw InputError("the table has changed while it was read");
    };
    if (column.kind != Column::Kind::text) {
        distinct.resize(has_all ? column.rows() : 0);
        for (std::size_t i = 0; i < distinct.size(); ++i) {
            distinct[i] = row_of(hash_of_cell(column.numbers[i]));
        }
        return distinct;
    }
    // Entry 0 of a list by level is for the missing cells.
    auto const spread = [&](auto const& by_level, auto& by_row) {
        by_row.resize(column.codes.size());
        std::ranges::transform(column.codes, by_row.begin(),
                               [&](std::int32_t code) { return by_level[code + 1]; });
    };
    if (has_all) {
        std::vector<std::int32_t> rows = {digest.row_of_hash.at(missing_hash)};
        for (auto const& level : column.levels) {
            rows.push_back(row_of(hash_of_cell(level)));
        }
        spread(rows, distinct);
    }
    if (digest.cells.kind == Column::Kind::text) {
        return distinct;
    }
    std::vector<double> values = {std::numeric_limits<double>::quiet_NaN()};
    for (auto const& level : column.levels) {
        auto const value = digest.convention.value_of(level);
        if (!value) {
            auto const row = std::ranges::find(column.codes, std::ssize(values) - 1);
            throw CellError(first_row + (row - column.codes.begin()),
                            fmt::format("column {}: {} is not spelt as the column's other values "
                                        "are. Correct it, or name it with ",
                                        excerpt(digest.cells.name), excerpt(level)) +
                                mention("missing"));
        }
        values.push_back(*value);
    }
    clear_marked_numbers(values, options_[j]);
    spread(values, column.numbers);
    column.kind = digest.cells.kind;
    if (!role.is_group) {
        column.codes.clear();
    }
    return distinct;
}

void TypedPieces::for_each(std::function<void(Piece)> const& visit,
                           Execution const& execution) const {
    auto const count = pieces_.places.size();
    Table table;
    std::vector<Slice> piece(roles_.size());
    std::vector<std::vector<std::int32_t>> distinct(roles_.size());
    for (std::size_t i = 0; i < count; ++i) {
        auto const start = first_rows_.find(pieces_.places[i]);
        auto const next = std::next(start);
        std::size_t const rows = (next == first_rows_.end() ? rows_ : next->second) - start->second;
        if (rows == 0) {
            continue;
        }
        fetch(i, table);
        for (std::size_t j = 0; j < table.size(); ++j) {
            if (roles_[j].has_use()) {
                distinct[j] = type_cells(table[j], j, start->second);
                piece[j] = slice_of(table[j]);
                piece[j].distinct = distinct[j].empty() ? nullptr : distinct[j].data();
            }
            piece[j].first = start->second;
            piece[j].rows = rows;
        }
        visit(piece);
        report_progress(execution, static_cast<double>(i) / static_cast<double>(count));
    }
}

void TypedPieces::throw_located(CellError const& error) const {
    for (std::size_t i = 0; i < pieces_.places.size(); ++i) {
        auto const start = first_rows_.find(pieces_.places[i]);
        auto const next = std::next(start);
        if (start->second <= error.row() &&
            (next == first_rows_.end() || error.row() < next->second)) {
            throw InputError(
                pieces_.location_of(i, error.row() - start->second),
                error.message() + (error.row() == 0 ? pieces_.first_row_cure : Message()));
        }
    }
    // The rank that has the row fails too, and can say where it is.
    streaming_.team.exchange(std::vector<std::string>(streaming_.team.size));
}

}  // namespace epitome::detail
