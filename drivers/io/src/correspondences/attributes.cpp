/// Tables of the targets' attribute vectors.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/row_numbers.hpp"
#include "correspondences/side_files.hpp"
#include "epitome/jobs/element_names.hpp"
#include "epitome/table/spelling.hpp"
#include "io/npy.hpp"

namespace epitome::io {
namespace {

/// How usual the heading is for the targets' names: 0 for not at all.
std::size_t fitness_for_names(std::string_view heading) {
    constexpr std::array<std::string_view, 5> rising = {"name", "element", "node", "id", "target"};
    auto const* const found = std::ranges::find(rising, lower_case(heading));
    return found == rising.end() ? 0 : found - rising.begin() + 1;
}

bool is_attribute_value(std::string_view cell) {
    return parse_decimal(cell) || number_readings(cell).any();
}

NameHints hints_for_attributes(KnownElements const& targets) {
    // Numbered targets cannot be told from the attributes beside them.
    auto const is_named_target = [&](std::string_view cell) {
        return !targets.are_whole_numbers() && targets.index_of(cell);
    };
    auto const are_headings = [=](NameHints::Row row) {
        return std::ranges::any_of(row, fitness_for_names) &&
               std::ranges::none_of(row, is_named_target);
    };
    auto const could_be_data = [](NameHints::Row row) {
        return !row.empty() && !row.front().empty() && std::ranges::any_of(row, is_attribute_value);
    };
    return {are_headings, could_be_data, is_named_target};
}

struct AttributeColumn {
    std::string heading = {};
    bool has_number = false;
    bool is_whole = true;
    RowCounting counting = {};
    std::vector<bool> has_target = {};  ///< Empty until it has one.
    std::size_t targets = 0;            ///< How many different ones it has.

    void add(std::string_view cell, KnownElements const& known) {
        auto const number = parse_decimal(cell);
        has_number = has_number || is_attribute_value(cell);
        is_whole = is_whole && whole_number(cell);
        counting.add(number);
        if (auto const target = known.index_of(cell)) {
            has_target.resize(known.size());
            targets += has_target[*target] ? 0 : 1;
            has_target[*target] = true;
        }
    }
};

std::vector<AttributeColumn> survey_attributes(CellTable const& table,
                                               KnownElements const& targets) {
    std::vector<AttributeColumn> columns(table.columns());
    for (std::size_t column = 0; column < columns.size(); ++column) {
        columns[column].heading = table.header().empty() ? "" : table.header()[column];
        for (std::size_t row = 0; row < table.rows(); ++row) {
            columns[column].add(table.cell(row, column), targets);
        }
    }
    return columns;
}

/// The column that has the most targets. A column of numbers counts only if it has them all.
/// Between equals a usual heading decides, then text, then the order. Nothing is returned if no
/// column names the targets, so that the rows are in their order.
std::optional<std::size_t> column_of_targets(std::vector<AttributeColumn> const& columns,
                                             std::string const& file, KnownElements const& targets,
                                             ReadingNotes& notes) {
    auto const merit = [&](AttributeColumn const& column) {
        bool const counts = column.targets == targets.size() || !column.has_number;
        return std::tuple(counts ? column.targets : 0, fitness_for_names(column.heading),
                          !column.has_number && !targets.are_whole_numbers());
    };
    auto const best = std::ranges::max_element(columns, {}, merit);
    auto const [found, fitness, is_text] = merit(*best);
    if (found == 0 && fitness == 0 && targets.are_whole_numbers() && !columns[0].is_whole &&
        columns[0].has_number) {
        notes.warnings.emplace_back(
            Location{file}, "no column names the targets, so the rows are taken in their order");
        return std::nullopt;
    }
    auto const is_as_good = [&](auto const& other) { return merit(other) == merit(*best); };
    if (auto const rival = std::find_if(best + 1, columns.end(), is_as_good);
        found > 0 && rival != columns.end() && rival->has_number) {
        notes.warnings.emplace_back(
            Location{file},
            fmt::format(
                "column {} is read as the targets, though column {} has them too. To choose, head "
                "one target",
                best - columns.begin() + 1, rival - columns.begin() + 1));
    }
    return best - columns.begin();
}

std::vector<std::size_t> columns_of_attributes(CellTable const& table,
                                               std::vector<AttributeColumn> const& columns,
                                               std::optional<std::size_t> names,
                                               ReadingNotes& notes) {
    bool const has_header = !table.header().empty();
    std::vector<std::size_t> attributes;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        auto const& column = columns[i];
        auto const warn = [&](std::string_view what) {
            notes.warnings.emplace_back(Location{table.name()},
                                        fmt::format("column {} {}", i + 1, what));
        };
        if (i == names || (i == 0 && has_header && column.heading.empty())) {
            continue;
        }
        bool const counts = column.is_whole && column.counting.counts();
        bool const leads = i == 0 && names && columns.size() > 2;
        if (!column.has_number) {
            warn("has no numbers and is left out");
        } else if (column.is_whole && heading_has_word(column.heading, {"id", "unnamed"})) {
            warn("identifies the rows and is left out. To use it, give it another heading");
        } else if (counts && (has_header ? may_head_row_numbers(column.heading) : leads)) {
            warn("counts the rows and is left out. To use it, give it another heading");
        } else {
            if (counts && leads) {
                warn("is read as an attribute, but may only count the rows. If so, head it id");
            } else if (fitness_for_names(column.heading) > 0) {
                warn(
                    fmt::format("is read as an attribute, though it is headed {}", column.heading));
            }
            attributes.push_back(i);
        }
    }
    return attributes;
}

NamedAttributes attributes_in(CellTable const& table, KnownElements const& targets,
                              ReadingNotes& notes) {
    auto const columns = survey_attributes(table, targets);
    auto const names =
        table.rows() == 0 ? std::nullopt : column_of_targets(columns, table.name(), targets, notes);
    auto const attributes = columns_of_attributes(table, columns, names, notes);
    if (attributes.empty()) {
        throw InputError({table.name()}, "no row has both a target's name and its attributes");
    }
    NamedAttributes result{table.name(), Matrix<double>(table.rows(), attributes.size())};
    std::vector<std::size_t> rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    for (std::size_t j = 0; j < attributes.size(); ++j) {
        auto const values = table.numbers(attributes[j], rows, notes.warnings);
        for (auto const row : rows) {
            if (std::isnan(values[row])) {
                table.refuse(
                    row, fmt::format("column {} needs a finite number in each row, but has none",
                                     attributes[j] + 1));
            }
            result.values(row, j) = values[row];
        }
    }
    for (auto const row : rows) {
        if (names) {
            result.targets.push_back(targets.spelling_of(table.name_at(row, *names)));
        }
        result.lines.push_back(table.line_of(row));
    }
    return result;
}

}  // namespace

NamedAttributes read_attributes(Path const& path, CellOptions const& spelling,
                                KnownElements const& targets, ReadingNotes& notes) {
    if (extension_of(path) != ".npy") {
        auto const text = read_text(path);
        CellTable const table({text}, path.string(), {.cells = spelling},
                              hints_for_attributes(targets), notes.warnings);
        return attributes_in(table, targets, notes);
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
