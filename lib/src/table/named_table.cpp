#include "epitome/table/named_table.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "table/categories.hpp"

namespace epitome {
namespace {

template <class T>
void keep_rows(std::vector<T>& cells, std::span<std::size_t const> rows) {
    std::vector<T> kept(cells.empty() ? 0 : rows.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
        kept[i] = cells[rows[i]];
    }
    cells = std::move(kept);
}

}  // namespace

Column column_at(NamedTable const& table, std::size_t position) {
    if (auto const* const columns = std::get_if<Table>(&table.content)) {
        return (*columns)[position];
    }
    constexpr std::size_t cells_per_read = std::size_t{1} << 17;
    auto const& stream = std::get<RowStream>(table.content);
    auto const block = std::min(stream.rows, 1 + cells_per_read / stream.columns);
    std::vector<double> values(block * stream.columns);
    Column column{std::to_string(position + 1)};
    for (std::size_t first = 0; first < stream.rows; first += block) {
        auto const rows = std::min(block, stream.rows - first);
        stream.read(first, std::span(values).first(rows * stream.columns));
        for (std::size_t i = 0; i < rows; ++i) {
            column.numbers.push_back(values[i * stream.columns + position]);
        }
    }
    return column;
}

InputError located(NamedTable const& table, CellError const& error) {
    return {table.location_of ? table.location_of(error.row()) : Location{table.name},
            error.message() + (error.row() == 0 ? table.first_row_cure : Message())};
}

Table headings_of(NamedTable const& table) {
    auto const* const columns = std::get_if<Table>(&table.content);
    Table headings(columns != nullptr ? columns->size()
                                      : std::get<RowStream>(table.content).columns);
    for (std::size_t j = 0; j < headings.size(); ++j) {
        headings[j].name = columns != nullptr ? (*columns)[j].name : std::to_string(j + 1);
    }
    return headings;
}

Column column_of(NamedTable const& table, std::string const& name) {
    std::size_t position = 0;
    try {
        position = find_column(headings_of(table), name);
    } catch (InputError const& error) {
        throw InputError({table.name}, error.message());
    }
    return column_at(table, position);
}

std::vector<std::string> ids_of(NamedTable const& table, std::string const& column) {
    auto const cells = column_of(table, column);
    auto const distinct = categories_of(cells);
    std::vector<bool> is_used(distinct.names.size());
    std::vector<std::string> ids;
    ids.reserve(distinct.codes.size());
    for (auto const code : distinct.codes) {
        bool const is_missing = distinct.has_missing && code == 0;
        if (is_missing || is_used[code]) {
            throw located(table, unfit_id(ids.size(), cells.name, distinct.names[code]));
        }
        is_used[code] = true;
        ids.push_back(distinct.names[code]);
    }
    return ids;
}

NamedTable with_rows(NamedTable const& table, std::span<std::size_t const> rows) {
    auto columns = headings_of(table);
    for (std::size_t j = 0; j < columns.size(); ++j) {
        auto& column = columns[j] = column_at(table, j);
        keep_rows(column.numbers, rows);
        keep_rows(column.codes, rows);
        if (column.fault) {
            std::size_t const row = std::ranges::find(rows, column.fault->row()) - rows.begin();
            column.fault = row < rows.size()
                               ? std::optional(CellError(row, column.fault->problem()))
                               : std::nullopt;
        }
    }
    NamedTable result{table.name,  std::move(columns), {},         {},
                      table.notes, table.warnings,     table.owner};
    if (table.location_of) {
        result.location_of = [location_of = table.location_of,
                              rows = std::vector(rows.begin(), rows.end())](std::size_t row) {
            return location_of(rows[row]);
        };
    }
    return result;
}

}  // namespace epitome
