/// Tables of points as graphs without edges.
#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "epitome/jobs/match_job.hpp"
#include "table/categories.hpp"

namespace epitome {
namespace {

bool is_one_of(std::string_view heading, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return same_name(heading, word); });
}

bool may_head_names(std::string const& heading) {
    return is_one_of(heading, {"id", "name", "node", "point", "vertex", "landmark", "keypoint"}) ||
           lower_case(heading).ends_with("_id");
}

bool may_head_index(std::string const& heading) {
    return is_one_of(heading, {"", "index", "row", "Unnamed: 0"});
}

bool counts_the_rows(Column const& column) {
    auto const& numbers = column.numbers;
    auto const is_gap = [](double before, double after) { return after != before + 1; };
    return !is_one_of(column.name, {"x", "y", "z"}) && numbers.size() > 2 &&
           (numbers[0] == 0 || numbers[0] == 1) &&
           std::ranges::adjacent_find(numbers, is_gap) == numbers.end();
}

bool differs_in_each_row(Column const& column) {
    return categories_of(column).levels() == column.rows();
}

std::vector<std::string> texts_in(Column const& column) {
    auto const found = categories_of(column);
    std::vector<std::string> texts(found.codes.size());
    std::ranges::transform(found.codes, texts.begin(),
                           [&](auto code) { return found.names[code]; });
    return texts;
}

std::vector<std::string> names_in(NamedTable const& table, Column const& column) {
    auto const found = categories_of(column);
    std::vector<bool> is_seen(found.names.size());
    for (std::size_t row = 0; row < found.codes.size(); ++row) {
        auto const code = found.codes[row];
        if ((found.has_missing && code == 0) || is_seen[code]) {
            throw located(table,
                          CellError(row, fmt::format("column {} names the points, so each row "
                                                     "needs a name of its own there",
                                                     excerpt(column.name))));
        }
        is_seen[code] = true;
    }
    return texts_in(column);
}

void refuse_gaps(NamedTable const& table, Attribute const& coordinate) {
    auto const& values = coordinate.numbers;
    auto const gap = std::ranges::find_if_not(values, [](double x) { return std::isfinite(x); });
    if (gap != values.end() || values.empty()) {
        throw located(table, CellError(gap - values.begin(),
                                       fmt::format("column {} is a coordinate, and needs a number "
                                                   "in each row",
                                                   excerpt(coordinate.name))));
    }
}

}  // namespace

std::optional<std::size_t> column_of_names(NamedTable const& table) {
    auto const headings = headings_of(table);
    if (std::holds_alternative<RowStream>(table.content) || headings.size() < 2) {
        return std::nullopt;
    }
    for (std::size_t j = 0; j < headings.size(); ++j) {
        auto const& heading = headings[j].name;
        if (same_name(heading, "id") ||
            (may_head_names(heading) && differs_in_each_row(column_at(table, j)))) {
            return j;
        }
    }
    auto const first = column_at(table, 0);
    bool const is_pixel =
        same_name(first.name, "row") && is_one_of(headings[1].name, {"col", "column"});
    bool const is_index = !is_pixel && (may_head_index(first.name) ||
                                        (headings.size() > 2 && counts_the_rows(first)));
    bool const is_text = first.kind == Column::Kind::text && !first.fault;
    return (is_index || is_text) && differs_in_each_row(first) ? std::optional<std::size_t>(0)
                                                               : std::nullopt;
}

NamedGraph graph_of_points(NamedTable const& table) {
    NamedGraph graph{.name = table.name, .attributed = AttributedGraph{table.rows()}};
    std::size_t const columns = headings_of(table).size();
    if (table.rows() > max_graph_nodes || columns > max_graph_attributes) {
        throw InputError({table.name},
                         fmt::format("there are {} points of {} columns, and matching takes at "
                                     "most {} of {}",
                                     table.rows(), columns, max_graph_nodes, max_graph_attributes));
    }
    auto const names = column_of_names(table);
    auto& attributes = graph.attributed->node_attributes;
    for (std::size_t j = 0; j < columns; ++j) {
        auto column = column_at(table, j);
        if (j == names) {
            graph.nodes = names_in(table, column);
        } else if (((may_head_names(column.name) || may_head_index(column.name)) && names &&
                    differs_in_each_row(column)) ||
                   (j > 1 && columns > 2 + (names ? 1 : 0) && counts_the_rows(column))) {
            continue;  // It only names the rows once more, and would pass for evidence.
        } else if (column.fault) {
            throw located(table, *column.fault);
        } else if (column.kind == Column::Kind::text) {
            attributes.push_back({.name = column.name, .labels = texts_in(column)});
        } else {
            attributes.push_back({column.name, std::move(column.numbers)});
        }
    }
    auto const has = [&](std::string_view name) {
        return std::ranges::any_of(attributes,
                                   [&](auto const& a) { return same_name(a.name, name); });
    };
    auto const is_numeric = [](Attribute const& attribute) { return attribute.labels.empty(); };
    if (!(has("x") && has("y")) && std::ranges::count_if(attributes, is_numeric) <= 3) {
        // By their headings, so that two tables may have them in any order.
        std::ranges::stable_sort(attributes, {}, &Attribute::name);
        auto& positions = graph.attributed->positions;
        positions = Matrix<double>(table.rows(), std::ranges::count_if(attributes, is_numeric));
        for (std::size_t d = 0;
             auto const& coordinate : attributes | std::views::filter(is_numeric)) {
            refuse_gaps(table, coordinate);
            for (std::size_t row = 0; row < table.rows(); ++row) {
                positions(row, d) = coordinate.numbers[row];
            }
            ++d;
        }
        std::erase_if(attributes, is_numeric);
    }
    for (auto const& attribute : attributes) {
        if (has("x") && has("y") && is_one_of(attribute.name, {"x", "y", "z"})) {
            refuse_gaps(table, attribute);
        }
    }
    return graph;
}

}  // namespace epitome
