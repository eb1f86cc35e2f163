#include "table/typed_table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "table/encoding_plan.hpp"
#include "table/stream_columns.hpp"

namespace epitome::detail {
namespace {

/// What the cache holds with ease, but not so few rows that wide tables are read cell by cell.
std::size_t rows_per_block(std::size_t columns) {
    constexpr std::size_t usual_cells = std::size_t{1} << 14;
    constexpr std::size_t most_cells = std::size_t{1} << 22;
    return std::max(usual_cells / columns, std::min<std::size_t>(256, most_cells / columns));
}

void check_column(Column const& column, std::size_t rows) {
    if (column.rows() != rows || (!column.codes.empty() && column.codes.size() != rows)) {
        throw InputError(fmt::format("column {} does not have the {} rows of the first",
                                     excerpt(column.name), rows));
    }
    auto const is_valid = [&](std::int32_t code) {
        return code >= Column::missing_code && code < std::ssize(column.levels);
    };
    if (!std::ranges::all_of(column.codes, is_valid)) {
        throw InputError(fmt::format("column {} has a code without a level", excerpt(column.name)));
    }
}

}  // namespace

KeyCounts TypedTable::count_values(std::size_t column) const {
    KeyCensus census(rows_, streaming_);
    for_each([&](Piece piece) {
        std::vector<std::uint64_t> keys;
        for (std::size_t i = 0; i < piece[column].rows; ++i) {
            if (!piece[column].is_missing(i)) {
                keys.push_back(piece[column].identity(i));
            }
        }
        census.add(keys);
    });
    return census.counts();
}

void TypedTable::locating(std::function<void()> const& work) const {
    try {
        work();
    } catch (CellError const& error) {
        throw_located(error);
        throw;
    } catch (InputError const& error) {
        if (!error.location().file.empty()) {
            throw;
        }
        throw InputError({name_}, error.message());
    }
}

Streaming const& alone() {
    static Streaming const streaming;
    return streaming;
}

HeldTable::HeldTable(Table const& table, Selection const& selection) : TypedTable({}, alone()) {
    take_columns(table, selection);
}

HeldTable::HeldTable(NamedTable const& table, Selection const& selection)
    : TypedTable(table.name, alone()), source_(&table) {
    locating([&] {
        if (auto const* const columns = std::get_if<Table>(&table.content)) {
            take_columns(*columns, selection);
        } else {
            take_stream(std::get<RowStream>(table.content), selection);
        }
    });
}

HeldTable::HeldTable(NamedTable const& targets) : HeldTable(targets, {}) {
    // The models take no more columns than this, and a table of tags can have thousands.
    constexpr std::size_t most_targets = 64;
    for (std::size_t j = 0; j < roles_.size(); ++j) {
        roles_[j] = {.is_feature = false, .is_target = j < most_targets};
    }
    read_distinct_cells();
}

void HeldTable::take_columns(Table const& table, Selection const& selection) {
    columns_ = &table;
    rows_ = table.empty() ? 0 : table.front().rows();
    check_table_size(rows_, table.size());
    for (auto const& column : table) {
        check_column(column, rows_);
    }
    roles_ = roles_of(table, selection);
}

void HeldTable::take_stream(RowStream const& stream, Selection const& selection) {
    check_table_size(stream.rows, stream.columns);
    stream_ = &stream;
    rows_ = stream.rows;
    of_stream_ = headings_of(*source_);
    roles_ = roles_of(of_stream_, selection);
    read_distinct_cells();
}

void HeldTable::read_distinct_cells() {
    if (stream_ == nullptr || std::ranges::none_of(roles_, &Role::needs_distinct_cells)) {
        return;
    }
    TypedTable::for_each([&](Piece piece) {
        for (std::size_t j = 0; j < piece.size(); ++j) {
            if (auto& numbers = of_stream_[j].numbers; roles_[j].needs_distinct_cells()) {
                numbers.reserve(rows_);
                numbers.insert(numbers.end(), piece[j].values, piece[j].values + piece[j].rows);
            }
        }
    });
}

void HeldTable::for_each(std::function<void(Piece)> const& visit,
                         Execution const& execution) const {
    std::vector<Slice> piece(roles_.size());
    auto const block = std::min(rows_per_block(piece.size()), rows_);
    Table streamed(stream_ != nullptr ? piece.size() : 0);
    for (std::size_t first = 0; first < rows_; first += block) {
        auto const count = std::min(block, rows_ - first);
        if (stream_ != nullptr) {
            read_columns(*stream_, first, count, streamed);
        }
        for (std::size_t j = 0; j < piece.size(); ++j) {
            piece[j] = stream_ != nullptr ? Slice{streamed[j].numbers.data(), first, count}
                                          : slice_of(cells(j)).part(first, count);
        }
        visit(piece);
        report_progress(execution, static_cast<double>(first) / static_cast<double>(rows_));
    }
}

void HeldTable::throw_located(CellError const& error) const {
    if (source_ != nullptr && (!name_.empty() || source_->location_of)) {
        throw located(*source_, error);
    }
}

}  // namespace epitome::detail
