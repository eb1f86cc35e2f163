/// Tables of the targets' attribute vectors.
#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "cells.hpp"
#include "epitome/core/detail/text.hpp"
#include "io/median_input.hpp"
#include "io/npy.hpp"

namespace epitome::io {
namespace {

/// The column that a header calls by a usual word for the names.
std::optional<std::size_t> column_of_names(TableRows const& row) {
    for (auto const* const word : {"target", "id", "node", "element", "name"}) {
        if (auto const column = row.find(word)) {
            return column;
        }
    }
    return std::nullopt;
}

/// A header may have numbers too, as pandas writes it, but then also a blank or a usual word.
bool is_first_data(TableRows const& row) {
    bool has_number = false;
    for (std::size_t column = 0; column < row.width(); ++column) {
        has_number = has_number || parse_decimal(row[column]);
    }
    return has_number && row.width() > 1 && !row[0U].empty() && !column_of_names(row);
}

struct Layout {
    std::size_t first_line = 0;
    std::size_t names = 0;
    std::vector<std::size_t> attributes = {};
};

/// Without a word from the header, the names are in the first column of text, or else the first.
Layout find_columns(std::string_view text, Path const& path, ReadingNotes& notes) {
    Layout layout;
    std::optional<std::size_t> named;
    bool has_index = false;
    std::vector<bool> has_number;
    for (TableRows row(text, path); row.next();) {
        if (layout.first_line == 0 && !is_first_data(row)) {
            named = column_of_names(row);
            has_index = row[0U].empty();
            continue;
        }
        layout.first_line = layout.first_line == 0 ? row.line() : layout.first_line;
        has_number.resize(std::max(has_number.size(), row.width()));
        for (std::size_t column = 0; column < row.width(); ++column) {
            has_number[column] = has_number[column] || parse_decimal(row[column]);
        }
    }
    auto const first_text = std::find(has_number.begin(), has_number.end(), false);
    layout.names =
        named.value_or(first_text == has_number.end() ? 0 : first_text - has_number.begin());
    for (std::size_t column = has_index ? 1 : 0; column < has_number.size(); ++column) {
        if (column != layout.names && has_number[column]) {
            layout.attributes.push_back(column);
        } else if (column != layout.names) {
            notes.warnings.push_back(fmt::format("{}: column {} has no numbers and is left out",
                                                 path.string(), column + 1));
        }
    }
    if (layout.attributes.empty()) {
        throw InputError({path.string()}, "no row has both a target's name and its attributes");
    }
    return layout;
}

detail::NamedAttributes read_attribute_table(Path const& path, ReadingNotes& notes) {
    auto const text = read_text(path);
    auto const layout = find_columns(text, path, notes);
    detail::NamedAttributes table{path.string()};
    std::vector<double> values;
    for (TableRows row(text, path); row.next();) {
        if (row.line() < layout.first_line) {
            continue;
        }
        for (auto const column : layout.attributes) {
            auto const value = parse_decimal(row[column]);
            if (!value) {
                row.refuse(fmt::format(
                    "column {} needs a finite number in each row, but has {}", column + 1,
                    row[column].empty() ? "none" : detail::excerpt(row[column])));
            }
            values.push_back(*value);
        }
        table.targets.emplace_back(row.name(layout.names));
        table.lines.push_back(row.line());
    }
    table.values = {std::move(values), table.lines.size(), layout.attributes.size()};
    return table;
}

}  // namespace

detail::NamedAttributes read_attributes(Path const& path, ReadingNotes& notes) {
    if (extension_of(path) != ".npy") {
        return read_attribute_table(path, notes);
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
