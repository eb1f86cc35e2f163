#include "split/pieces/typed_pieces.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "epitome/core/random.hpp"
#include "split/pieces/combine.hpp"
#include "split/regions/regions.hpp"
#include "table/column_builder.hpp"
#include "table/encoding_plan.hpp"
#include "table/piece_kinds.hpp"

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
    : pieces_(pieces), options_(cell_options_of(pieces, selection)) {
    try {
        roles_ = roles_of(pieces.headings, selection);
    } catch (InputError const& error) {
        throw InputError({pieces.name}, error.message());
    }
    auto const asked = options_;
    Census census;
    do {
        census = take_census(streaming, execution);
        combine(streaming.team, census);
    } while (census.kinds.keep_mixed_as_text(pieces, options_));
    for (auto const& [place, rows] : census.rows_by_place) {
        first_rows_[place] = std::exchange(rows_, rows_ + rows);
    }
    for (std::size_t j = 0; j < roles_.size(); ++j) {
        census.distinct[j].trim();
        digests_.push_back(digest_of(j, census.kinds.of(j), census.distinct[j], asked[j]));
    }
}

bool TypedPieces::has_use(std::size_t column) const {
    auto const& role = roles_[column];
    return role.is_feature || role.is_target || role.sorts_rows();
}

TypedPieces::Census TypedPieces::take_census(Streaming const& streaming,
                                             Execution const& execution) {
    constexpr std::size_t bytes_of_copies = 8 << 20;
    auto const count = pieces_.places.size();
    if (pieces_.is_slow_to_read) {
        copies_.emplace(count, bytes_of_copies, streaming);
    }
    Census census;
    for (auto const& role : roles_) {
        census.distinct.push_back(
            {role.is_stratum ? most_strata_in_regions : LevelColumn::most_levels});
    }
    for (std::size_t i = 0; i < count; ++i) {
        auto piece = pieces_.read(i, options_);
        census.rows_by_place[pieces_.places[i]] = piece.front().rows();
        std::string copy;
        for (std::size_t j = 0; j < piece.size(); ++j) {
            auto& column = piece[j];
            auto const& role = roles_[j];
            if (!has_use(j)) {
                column = {};
            } else if (column.kind == Column::Kind::text || role.is_categorical || role.is_target ||
                       role.sorts_rows()) {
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
                                    DistinctCells const& distinct, CellOptions const& asked) const {
    std::vector<std::pair<std::uint64_t, DistinctCells::Entry const*>> entries;
    entries.reserve(distinct.entries.size());
    for (auto const& [hash, entry] : distinct.entries) {
        entries.emplace_back(hash, &entry);
    }
    std::ranges::sort(entries, {}, [](auto const& entry) { return entry.second->first; });
    ColumnDigest digest{{.name = pieces_.headings[column].name, .kind = kind}};
    auto& cells = digest.cells;
    for (auto const& [hash, entry] : entries) {
        digest.row_of_hash[hash] = static_cast<std::int32_t>(digest.counts.copies.size());
        digest.counts.copies.push_back(entry->copies);
        if (kind != Column::Kind::text) {
            cells.numbers.push_back(entry->number);
        } else if (hash == missing_hash) {
            cells.codes.push_back(Column::missing_code);
        } else {
            cells.codes.push_back(static_cast<std::int32_t>(cells.levels.size()));
            cells.levels.push_back(entry->text);
        }
    }
    digest.is_complete = distinct.is_complete() && !entries.empty();
    digest.counts.levels = distinct.is_complete() ? 0 : distinct.estimate();
    if (kind == Column::Kind::text && !asked.stays_text) {
        digest.convention = recognise_values(cells, asked, digest.counts.copies);
        clear_marked_cells(cells, asked);
    }
    if (cells.fault) {
        auto const first = entries[cells.fault->row()].second->first;
        cells.fault = CellError(first_rows_.at(first >> 32) + static_cast<std::uint32_t>(first),
                                cells.fault->problem());
    }
    take_doubt(cells, pieces_.headings[column], asked);
    return digest;
}

Table TypedPieces::fetch(std::size_t piece) const {
    if (!copies_) {
        return pieces_.read(piece, options_);
    }
    auto const copy = copies_->read(piece);
    std::string_view rest = copy;
    Table table(roles_.size());
    for (auto& column : table) {
        unpack(rest, column.kind);
        unpack(rest, column.numbers);
        unpack(rest, column.codes);
        unpack(rest, column.levels);
    }
    return table;
}

void TypedPieces::type_text(Column const& column, std::size_t j, TypedPiece& piece) const {
    auto const& digest = digests_[j];
    bool const has_values = digest.cells.kind != Column::Kind::text;
    // Entry 0 of these is for the missing cells.
    std::vector<std::uint64_t> hashes = {missing_hash};
    std::vector<double> values = {std::numeric_limits<double>::quiet_NaN()};
    for (auto const& level : column.levels) {
        hashes.push_back(hash_of_cell(level));
        auto const value = has_values ? digest.convention.value_of(level) : 0;
        if (!value) {
            auto const row = std::ranges::find(column.codes, std::ssize(values) - 1);
            throw CellError(piece.first_row + (row - column.codes.begin()),
                            fmt::format("column {}: {} is not spelt as the column's other values "
                                        "are. Correct it, or name it with ",
                                        excerpt(digest.cells.name), excerpt(level)) +
                                mention("missing"));
        }
        values.push_back(*value);
    }
    auto const spread = [&](auto const& by_level, auto& by_row) {
        by_row.resize(piece.rows);
        std::ranges::transform(column.codes, by_row.begin(),
                               [&](std::int32_t code) { return by_level[code + 1]; });
    };
    if (has_values) {
        clear_marked_numbers(values, options_[j]);
        spread(values, piece.numbers[j]);
    }
    if (digest.is_complete) {
        std::vector<std::int32_t> rows(hashes.size());
        for (std::size_t i = digest.row_of_hash.contains(missing_hash) ? 0 : 1; i < rows.size();
             ++i) {
            rows[i] = digest.row_of_hash.at(hashes[i]);
        }
        spread(rows, piece.distinct[j]);
    }
    if (roles_[j].is_group) {
        for (std::size_t i = 0; i < hashes.size(); ++i) {
            hashes[i] = std::isnan(values[i]) ? missing_hash : hashes[i];
        }
        spread(hashes, piece.group_keys);
    }
}

void TypedPieces::type_numbers(Column column, std::size_t j, TypedPiece& piece) const {
    auto const& digest = digests_[j];
    if (digest.is_complete) {
        piece.distinct[j].resize(piece.rows);
        std::ranges::transform(column.numbers, piece.distinct[j].begin(), [&](double number) {
            return digest.row_of_hash.at(hash_of_cell(number));
        });
    }
    if (roles_[j].is_group) {
        piece.group_keys.resize(piece.rows);
        std::ranges::transform(column.numbers, piece.group_keys.begin(),
                               [](double number) { return hash_of_cell(number); });
    }
    piece.numbers[j] = std::move(column.numbers);
}

void TypedPieces::for_each(std::function<void(TypedPiece const&)> const& visit,
                           Execution const& execution) const {
    auto const count = pieces_.places.size();
    for (std::size_t i = 0; i < count; ++i) {
        auto const start = first_rows_.find(pieces_.places[i]);
        auto const next = std::next(start);
        TypedPiece piece{start->second,
                         (next == first_rows_.end() ? rows_ : next->second) - start->second};
        piece.numbers.resize(roles_.size());
        piece.distinct.resize(roles_.size());
        auto table = fetch(i);
        for (std::size_t j = 0; j < table.size() && piece.rows > 0; ++j) {
            if (has_use(j) && table[j].kind == Column::Kind::text) {
                type_text(table[j], j, piece);
            } else if (has_use(j)) {
                type_numbers(std::move(table[j]), j, piece);
            }
            for (std::size_t row = 0; roles_[j].frees_blanks && row < piece.rows; ++row) {
                if (piece.group_keys[row] == missing_hash) {
                    piece.group_keys[row] = derive_key(piece.first_row + row, "blank");
                }
            }
        }
        table.clear();
        visit(piece);
        report_progress(execution, static_cast<double>(i) / static_cast<double>(count));
    }
}

std::optional<InputError> TypedPieces::located(CellError const& error) const {
    for (std::size_t i = 0; i < pieces_.places.size(); ++i) {
        auto const start = first_rows_.find(pieces_.places[i]);
        auto const next = std::next(start);
        if (start->second <= error.row() &&
            (next == first_rows_.end() || error.row() < next->second)) {
            return InputError(
                pieces_.location_of(i, error.row() - start->second),
                error.message() + (error.row() == 0 ? pieces_.first_row_cure : Message()));
        }
    }
    return std::nullopt;
}

}  // namespace epitome::detail
