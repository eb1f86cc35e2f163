/// Lists of edges. The nodes' columns are those that a header names, or else that hold known nodes.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/row_numbers.hpp"
#include "correspondences/side_files.hpp"
#include "io/match_input.hpp"

namespace epitome::io {
namespace {

/// The same lines without KONECT's comments and networkx's dictionaries, whose blanks and commas
/// would pass for separators.
std::string without_edge_notes(std::string_view text) {
    std::string plain;
    for (LineReader lines(text); auto line = lines.next();) {
        auto const dictionary = std::min(line->find("{'"), line->find("{}"));
        if (line->starts_with('%')) {
            line = "";
        } else if (dictionary != std::string_view::npos && dictionary > 0 && line->ends_with('}')) {
            line = line->substr(0, dictionary - 1);
        }
        plain.append(*line).push_back('\n');
    }
    return plain;
}

/// Blanks pass for the separator only if most rows are equally long, which a graph's need not be.
std::string with_tabs_for_blanks(std::string text) {
    if (text.find_first_of("\t;,|\"") != std::string::npos) {
        return text;
    }
    std::string tabbed;
    for (LineReader lines(text); auto const line = lines.next();) {
        for (char const letter : trimmed(*line)) {
            if (letter != ' ' || tabbed.back() != '\t') {
                tabbed.push_back(letter == ' ' ? '\t' : letter);
            }
        }
        tabbed.push_back('\n');
    }
    return tabbed;
}

struct EdgeColumns {
    std::size_t source = 0;
    std::size_t target = 1;
};

std::optional<EdgeColumns> headed_ends(NameHints::Row header, KnownElements const& nodes) {
    auto const find = [&](std::string_view word) -> std::size_t {
        return std::ranges::find_if(header,
                                    [&](auto const& cell) { return same_name(cell, word); }) -
               header.begin();
    };
    for (auto const& [source, target] : edge_headings) {
        if (std::max(find(source), find(target)) < header.size() &&
            !(nodes.has(source) && nodes.has(target))) {
            return EdgeColumns{find(source), find(target)};
        }
    }
    return std::nullopt;
}

/// Passes over row numbers, and over text with no node in it, such as an arrow or a relation.
EdgeColumns guess_ends(CellTable const& table, KnownElements const& nodes, ReadingNotes& notes) {
    auto const& header = table.header();
    if (header.size() > 3 && header[0].empty() && nodes.has(header[1]) && nodes.has(header[3])) {
        throw InputError(table.header_location(),
                         "this looks like an adjacency matrix. Write one edge a line; if these are "
                         "edges, call the nodes' columns source and target");
    }
    std::array<std::size_t, 4> known{};
    std::array<bool, 4> has_number{};
    RowCounting counting;
    std::size_t rows = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (table.size_of(row) > 1) {
            ++rows;
            counting.add(parse_decimal(table.cell(row, 0)));
            for (std::size_t j = 0; j < std::min(known.size(), table.size_of(row)); ++j) {
                known[j] += nodes.has(table.cell(row, j)) ? 1 : 0;
                has_number[j] = has_number[j] || parse_decimal(table.cell(row, j));
            }
        }
    }
    bool const may_be_numbered = counting.counts() && known[2] > 0;
    bool const is_numbered =
        (!header.empty() && header[0].empty()) ||
        (known[0] == 0 && known[2] > 0 && !nodes.are_whole_numbers() && has_number[0]) ||
        (may_be_numbered && !header.empty() && may_head_row_numbers(header[0]) &&
         !may_head_row_numbers(header[1]));
    std::size_t const source = is_numbered ? 1 : 0;
    bool const has_link =
        known[source + 1] == 0 && !has_number[source + 1] && known[source + 2] > 0;
    if (may_be_numbered && !is_numbered && !has_link && known[1] == rows && known[2] == rows) {
        std::string const cure = ". Put a header above, with source and target over the nodes";
        if (known[0] < rows) {
            table.refuse(0, "column 1 seems to count the rows" + cure);
        }
        notes.warnings.emplace_back(table.location_of(0),
                                    "column 1 is read as nodes, but may count the rows" + cure);
    }
    return {source, source + (has_link ? 2 : 1)};
}

/// Without a header, a row that is longer than an edge with its data may be an adjacency list.
void refuse_further_nodes(CellTable const& table, std::size_t row, EdgeColumns ends,
                          KnownElements const& nodes) {
    constexpr std::size_t most_extra_cells = 2;  // A weight and a time.
    auto const third = table.cell(row, ends.target + 1);
    if (table.extent_of(row) > ends.target + 1 + most_extra_cells ||
        (nodes.has(third) && !parse_decimal(third))) {
        table.refuse(
            row,
            fmt::format(
                "this row has {} cells, but an edge is two nodes. Write one edge a line, not an "
                "adjacency matrix or list; if it is one, put a header above, with source and "
                "target over the nodes",
                table.extent_of(row)));
    }
}

/// Among numbered nodes, pandas' header and a line of counts both look like an edge.
void warn_of_doubtful_first_edge(NamedGraph const& graph, KnownElements const& nodes,
                                 ReadingNotes& notes) {
    auto const first = graph.edges[0];
    Location const where{graph.name, graph.lines[0]};
    if (first.source == "0" && first.target == "1" && extension_of(graph.name) == ".csv") {
        notes.warnings.emplace_back(
            where,
            "read as an edge, but it may be pandas' header. Make the first line source,target");
    } else if (first.source == std::to_string(nodes.size()) &&
               (first.target == std::to_string(graph.edges.size() - 1) ||
                first.target == first.source)) {
        notes.warnings.emplace_back(
            where,
            "read as an edge, but it may count the nodes and edges. If so, remove it; if not, "
            "put the header source and target above");
    }
}

/// The columns beside the ends, but for those that only name the edges. `rows` has each edge's.
std::vector<Attribute> attributes_in(CellTable const& table, EdgeColumns ends,
                                     std::span<std::size_t const> rows, ReadingNotes& notes) {
    std::vector<Attribute> attributes;
    auto const& header = table.header();
    for (std::size_t column = 0; column < table.columns(); ++column) {
        auto const name = column < header.size()      ? header[column]
                          : column == ends.target + 1 ? "weight"
                                                      : "";
        if (column == ends.source || column == ends.target || name.empty() ||
            heading_has_word(name, {"id", "unnamed", "index"})) {
            continue;
        }
        auto const is_number = [&](std::size_t row) {
            auto const cell = table.cell(row, column);
            return parse_decimal(cell) || table.is_missing_number(cell);
        };
        auto& attribute = attributes.emplace_back(Attribute{name});
        std::vector<std::string_view> cells(rows.size());
        std::ranges::transform(rows, cells.begin(),
                               [&](auto row) { return table.cell(row, column); });
        auto const typed =
            std::ranges::all_of(rows, is_number) ? Column() : column_from_text(name, cells);
        // A stray word among numbers is refused, and does not turn them all into labels.
        if (typed.kind == Column::Kind::number ||
            (typed.fault && std::ranges::any_of(cells, [](auto cell) {
                 return parse_decimal(cell).has_value();
             }))) {
            attribute.numbers = table.numbers(column, rows, notes.warnings);
            continue;
        }
        if (!typed.warning.empty()) {
            notes.warnings.emplace_back(Location{table.name()}, typed.warning);
        }
        attribute.labels.assign(cells.begin(), cells.end());
    }
    return attributes;
}

NamedGraph edges_in(CellTable const& table, KnownElements const& nodes, ReadingNotes& notes) {
    auto const& header = table.header();
    auto const headed = headed_ends(header, nodes);
    auto const ends = headed ? *headed : guess_ends(table, nodes, notes);
    bool const is_sif =
        extension_of(table.name()) == ".sif";  // A node, a relation, its neighbours.
    bool const has_headings = header.size() > ends.target && !parse_decimal(header[ends.target]);
    if (!is_sif) {
        table.refuse_long_rows();
    }
    NamedGraph graph{table.name()};
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (table.size_of(row) == 1 && nodes.has(table.cell(row, 0))) {
            continue;
        }
        if (!is_sif && !has_headings) {
            refuse_further_nodes(table, row, ends, nodes);
        }
        auto const last = std::max(ends.target, is_sif ? table.extent_of(row) - 1 : 0);
        for (auto column = ends.target; column <= last; ++column) {
            if (table.cell(row, ends.source).empty() || table.cell(row, column).empty()) {
                table.refuse(row, "an edge needs two nodes. Is one missing, or a separator?");
            }
            graph.edges.add({nodes.spelling_of(table.name_at(row, ends.source)),
                             nodes.spelling_of(table.name_at(row, column))});
            graph.lines.push_back(table.line_of(row));
            rows.push_back(row);
        }
    }
    if (header.empty() && graph.edges.size() > 1) {
        warn_of_doubtful_first_edge(graph, nodes, notes);
    }
    if (!is_sif) {
        graph.edge_attributes = attributes_in(table, ends, rows, notes);
    }
    return graph;
}

}  // namespace

NamedGraph edges_of_frame(CellTable const& table, ReadingNotes& notes) {
    return edges_in(table, {}, notes);
}

NamedGraph read_edge_list(std::string_view text, Path const& path, KnownElements const& nodes,
                          ReadingNotes& notes) {
    if (text.find("{'") != std::string_view::npos) {
        notes.warnings.emplace_back(Location{path.string()},
                                    "the attributes in braces are left out. To have them compared, "
                                    "save the graph as GraphML");
    }
    NameHints const hints{
        .are_headings = [&](NameHints::Row row) { return headed_ends(row, nodes).has_value(); },
        .could_be_data = [](NameHints::Row row) { return row.size() > 1 && !row[0].empty(); },
        .is_element = [&](std::string_view cell) { return nodes.has(cell); }};
    auto const plain = with_tabs_for_blanks(without_edge_notes(text));
    // A node may be called Total, and a list of edges has no sums.
    CellTable const table({plain}, path.string(), {.skip_footer = 0}, hints, notes.warnings);
    return edges_in(table, nodes, notes);
}

}  // namespace epitome::io
