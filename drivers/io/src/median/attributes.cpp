/// Tables of the targets' attribute vectors.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cells.hpp"
#include "epitome/core/detail/text.hpp"
#include "io/median_input.hpp"
#include "io/npy.hpp"

namespace epitome::io {
namespace {

/// A row with a name and a number. The header may have numbers too, as pandas writes it, but its
/// first cell is then empty or a usual word.
bool is_first_data(TableRows const& row) {
    constexpr std::array header_words = {"", "id", "name", "target", "node", "element"};
    if (std::ranges::count(header_words, detail::lower_case(row[0U])) > 0) {
        return false;
    }
    for (std::size_t column = 1; column < row.width(); ++column) {
        if (parse_decimal(row[column])) {
            return true;
        }
    }
    return false;
}

detail::NamedAttributes read_attribute_table(Path const& path) {
    auto const text = read_text(path);
    detail::NamedAttributes table{path.string()};
    std::vector<double> values;
    std::size_t width = 0;
    for (TableRows row(text, path); row.next();) {
        if (table.lines.empty() && !is_first_data(row)) {
            continue;
        }
        width = table.lines.empty() ? row.width() : width;
        if (row.width() != width) {
            row.refuse(fmt::format("this row has {} attributes, but line {} has {}",
                                   row.width() - 1, table.lines.front(), width - 1));
        }
        for (std::size_t column = 1; column < width; ++column) {
            auto const value = parse_decimal(row[column]);
            if (!value) {
                row.refuse(fmt::format("{} in column {} is not a finite number",
                                       detail::excerpt(row[column]), column + 1));
            }
            values.push_back(*value);
        }
        table.targets.emplace_back(row.name(0));
        table.lines.push_back(row.line());
    }
    if (table.lines.empty()) {
        throw InputError({path.string()}, "no row has a target's name and then its attributes");
    }
    table.values = {std::move(values), table.lines.size(), width - 1};
    return table;
}

}  // namespace

detail::NamedAttributes read_attributes(Path const& path) {
    if (extension_of(path) != ".npy") {
        return read_attribute_table(path);
    }
    NpyReader reader(path);
    Matrix<double> values(reader.rows(), reader.columns());
    if (values.values().empty()) {
        throw InputError({path.string()}, "the array is empty");
    }
    reader.read_rows(0, values.values());
    return {path.string(), std::move(values)};
}

}  // namespace epitome::io
