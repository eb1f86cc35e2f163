/// Lists of edges. The nodes' columns are those that a header names, or else that hold known nodes.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cells.hpp"
#include "row_numbers.hpp"
#include "side_files.hpp"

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
    bool are_named = false;
    std::vector<std::string> header = {};  ///< Empty if there is none.
    std::size_t header_line = 0;
};

class EdgeListReader {
public:
    EdgeListReader(std::string_view text, Path const& path, KnownElements const& nodes,
                   ReadingNotes& notes)
        : text_(with_tabs_for_blanks(without_edge_notes(text))),
          path_(path),
          nodes_(nodes),
          notes_(notes) {}

    NamedGraph read() && {
        find_named_header();
        if (!columns_.are_named) {
            guess_header();
            guess_columns();
        }
        NamedGraph graph{path_.string()};
        bool const is_sif = extension_of(path_) == ".sif";  // A node, a relation, its neighbours.
        for (TableRows row(text_, path_); row.next();) {
            if (!is_data(row) || (row.size() == 1 && nodes_.has(row[0U]))) {
                continue;
            }
            std::size_t const last = std::max(columns_.target, is_sif ? row.width() - 1 : 0);
            if (!is_sif) {
                check_width(row);
            }
            for (std::size_t column = columns_.target; column <= last; ++column) {
                if (row[columns_.source].empty() || row[column].empty()) {
                    row.refuse("an edge needs two nodes. Is one missing, or a separator?");
                }
                graph.edges.add({nodes_.spelling_of(row.name(columns_.source)),
                                 nodes_.spelling_of(row.name(column))});
                graph.lines.push_back(row.line());
            }
        }
        if (columns_.header.empty() && graph.edges.size() > 1) {
            warn_of_doubtful_first_edge(graph);
        }
        return graph;
    }

private:
    void warn(std::size_t line, std::string_view message) {
        notes_.warnings.push_back(fmt::format("{}:{}: {}", path_.string(), line, message));
    }

    [[nodiscard]] bool is_data(TableRows const& row) const {
        auto const& header = columns_.header;
        bool const repeats_header = columns_.are_named &&
                                    row[columns_.source] == header[columns_.source] &&
                                    row[columns_.target] == header[columns_.target];
        return row.line() > columns_.header_line && !repeats_header;
    }

    /// Takes `row` for the header and moves on. R writes no heading above its row names.
    void take_header(TableRows& row) {
        columns_.header_line = row.line();
        for (std::size_t column = 0; column < row.size(); ++column) {
            columns_.header.emplace_back(row[column]);
        }
        if (row.next() && row.width() == columns_.header.size() + 1 && row[0U] == "1" &&
            nodes_.has(row[columns_.header.size()])) {
            columns_.header.emplace(columns_.header.begin());
            ++columns_.source;
            ++columns_.target;
        }
    }

    void find_named_header() {
        constexpr std::size_t most_titles = 20;
        constexpr std::array<std::pair<std::string_view, std::string_view>, 4> headings = {
            {{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"node1", "node2"}}};
        TableRows row(text_, path_);
        for (std::size_t i = 0; i < most_titles && row.next(); ++i) {
            for (auto const& [source, target] : headings) {
                if (row.find(source) && row.find(target) &&
                    !(nodes_.has(source) && nodes_.has(target))) {
                    columns_ = {*row.find(source), *row.find(target), true};
                    take_header(row);
                    return;
                }
            }
            if (row.width() > 1 && nodes_.has(row[0U]) && nodes_.has(row[1U])) {
                return;
            }
        }
    }

    [[nodiscard]] bool starts_with_a_node(TableRows const& row) const {
        return nodes_.has(row[0U]) || nodes_.has(row[1U]) || nodes_.has(row[2U]);
    }

    /// The first row of several cells is a header if it starts with a blank, as pandas and R write
    /// it, or has no node though the next row has.
    void guess_header() {
        TableRows row(text_, path_);
        TableRows below(text_, path_);
        bool has_below = below.next();
        while (has_below && row.width() < 2) {
            row.next();
            has_below = below.next();
        }
        if (!has_below) {
            return;
        }
        if (row[0U].empty() && row.width() > 2 && !below[0U].empty()) {
            if (row.width() > 3 && nodes_.has(row[1U]) && nodes_.has(row[3U])) {
                row.refuse(
                    "this looks like an adjacency matrix. Write one edge a line; if these are "
                    "edges, call the nodes' columns source and target");
            }
            take_header(row);
        } else if (!starts_with_a_node(row) && starts_with_a_node(below)) {
            warn(row.line(), "taken for a header, as it has none of the inputs' elements");
            take_header(row);
        }
    }

    /// Passes over row numbers, and over text with no node in it, such as an arrow or a relation.
    void guess_columns() {
        struct Column {
            std::size_t nodes = 0;
            bool has_number = false;
        };
        std::array<Column, 4> found;
        RowCounting counting;
        std::size_t rows = 0;
        std::size_t first_line = 0;
        for (TableRows row(text_, path_); row.next();) {
            if (!is_data(row) || row.size() < 2) {
                continue;
            }
            first_line = ++rows == 1 ? row.line() : first_line;
            counting.add(parse_decimal(row[0U]));
            for (std::size_t i = 0; i < std::min(found.size(), row.size()); ++i) {
                found[i].nodes += nodes_.has(row[i]) ? 1 : 0;
                found[i].has_number = found[i].has_number || parse_decimal(row[i]);
            }
        }
        auto const& header = columns_.header;
        bool const may_be_numbered = counting.counts() && found[2].nodes > 0;
        bool const is_numbered =
            (!header.empty() && header[0].empty()) ||
            (found[0].nodes == 0 && found[2].nodes > 0 && !nodes_.are_whole_numbers() &&
             found[0].has_number) ||
            (may_be_numbered && !header.empty() && may_head_row_numbers(header[0]) &&
             !may_head_row_numbers(header[1]));
        columns_.source = is_numbered ? 1 : 0;
        auto const& middle = found[columns_.source + 1];
        bool const has_link =
            middle.nodes == 0 && !middle.has_number && found[columns_.source + 2].nodes > 0;
        columns_.target = columns_.source + (has_link ? 2 : 1);
        if (may_be_numbered && !is_numbered && !has_link && found[1].nodes == rows &&
            found[2].nodes == rows) {
            constexpr std::string_view cure =
                "Put a header above, with source and target over the nodes";
            if (found[0].nodes < rows) {
                throw InputError({path_.string(), first_line},
                                 fmt::format("column 1 seems to count the rows. {}", cure));
            }
            warn(first_line,
                 fmt::format("column 1 is read as nodes, but may count the rows. {}", cure));
        }
    }

    void check_width(TableRows const& row) const {
        constexpr std::size_t most_extra_cells = 2;  // A weight and a time.
        auto const& header = columns_.header;
        if (header.size() > columns_.target && !parse_decimal(header[columns_.target])) {
            if (row.width() > header.size()) {
                row.refuse(fmt::format("this row has {} cells, but the header has {}", row.width(),
                                       header.size()));
            }
            return;
        }
        auto const third = row[columns_.target + 1];
        if (row.width() > columns_.target + 1 + most_extra_cells ||
            (nodes_.has(third) && !parse_decimal(third))) {
            row.refuse(fmt::format(
                "this row has {} cells, but an edge is two nodes. Write one edge a line, not an "
                "adjacency matrix or list; if it is one, put a header above, with source and "
                "target "
                "over the nodes",
                row.width()));
        }
    }

    /// Among numbered nodes, pandas' header and a line of counts both look like an edge.
    void warn_of_doubtful_first_edge(NamedGraph const& graph) {
        auto const first = graph.edges[0];
        if (first.source == "0" && first.target == "1" && extension_of(path_) == ".csv") {
            warn(
                graph.lines[0],
                "read as an edge, but it may be pandas' header. Make the first line source,target");
        } else if (first.source == std::to_string(nodes_.size()) &&
                   (first.target == std::to_string(graph.edges.size() - 1) ||
                    first.target == first.source)) {
            warn(graph.lines[0],
                 "read as an edge, but it may count the nodes and edges. If so, remove it; if not, "
                 "put the header source and target above");
        }
    }

    std::string text_;
    Path const& path_;
    KnownElements const& nodes_;
    ReadingNotes& notes_;
    EdgeColumns columns_;
};

}  // namespace

NamedGraph read_edge_list(std::string_view text, Path const& path, KnownElements const& nodes,
                          ReadingNotes& notes) {
    return EdgeListReader(text, path, nodes, notes).read();
}

}  // namespace epitome::io
