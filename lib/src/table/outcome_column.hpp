#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "core/text.hpp"
#include "epitome/table/named_table.hpp"

namespace epitome::detail {

/// A copy of a column of words, or of numbers whose squares can be added up. Otherwise it throws
/// InputError, with the line of a faulty cell.
[[nodiscard]] inline Column outcome_column(NamedTable const& table, std::string const& name) {
    auto column = column_of(table, name);
    if (column.fault) {
        throw located(table, *column.fault);
    }
    if (column.kind == Column::Kind::date) {
        throw InputError(
            {table.name},
            "the outcome " + excerpt(column.name) +
                " holds dates or times. Give a number, such as the days since the start");
    }
    auto const wild =
        std::ranges::find_if(column.numbers, [](double x) { return std::abs(x) > 1e50; });
    if (wild != column.numbers.end()) {
        throw located(table, CellError(wild - column.numbers.begin(),
                                       "the outcome is infinite or above 1e50"));
    }
    return column;
}

}  // namespace epitome::detail
