/// Graph files by their format.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/row_numbers.hpp"
#include "correspondences/side_files.hpp"
#include "correspondences/xml.hpp"
#include "io/file_bytes.hpp"
#include "io/match_input.hpp"
#include "table/categories.hpp"

namespace epitome::io {
namespace {

void refuse_other_graph_formats(Path const& path) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> formats = {{
        {".gml", "GML"},
        {".net", "Pajek's format"},
        {".paj", "Pajek's format"},
        {".dot", "DOT"},
        {".gv", "DOT"},
        {".json", "JSON"},
        {".adjlist", "an adjacency list"},
        {".npy", "an array"},
    }};
    for (auto const& [extension, format] : formats) {
        if (extension_of(path) == extension) {
            throw InputError(
                {path.string()},
                fmt::format("{} is not supported for graphs. Save the graph as GraphML, "
                            "as GXL or as a list of edges",
                            format));
        }
    }
}

bool has_both(std::string_view header, std::string_view first, std::string_view second) {
    return heading_has_word(header, {first}) && heading_has_word(header, {second});
}

/// The first line that is no comment, unless a header of edges follows under a title.
std::string_view header_in(std::string_view text) {
    constexpr std::size_t most_title_lines = 10;
    std::string_view first;
    std::size_t seen = 0;
    for (LineReader lines(text); auto const line = lines.next();) {
        if (trimmed(*line).empty() || line->starts_with('#')) {
            continue;
        }
        if (has_both(*line, "source", "target")) {
            return *line;
        }
        first = first.empty() ? *line : first;
        if (++seen > most_title_lines || has_both(*line, "x", "y")) {
            break;
        }
    }
    return first;
}

bool holds_edges(Path const& path, std::string_view header) {
    constexpr std::array endings = {".edges", ".edgelist", ".el", ".sif"};
    auto const heads_ends = [&, lower = lower_case(header)](auto const& ends) {
        // A digit ends a word, so node1 is none.
        return has_both(header, ends.first, ends.second) ||
               (ends.first.ends_with('1') && lower.find(ends.first) != lower.npos &&
                lower.find(ends.second) != lower.npos);
    };
    return std::ranges::count(endings, extension_of(path)) > 0 ||
           std::ranges::any_of(edge_headings, heads_ends) ||
           (header.ends_with('}') && header.find(" {") != std::string_view::npos);  // NetworkX's.
}

/// Two columns of whole numbers or of text look like edges if they name the same few things, in
/// pairs that seldom recur. Pixels may look so too, and only a header can tell.
void refuse_unheaded_edges(NamedTable const& table) {
    constexpr std::size_t most_columns = 5;  // A row number, the ends, a weight and a time.
    auto const headings = headings_of(table);
    std::string header;
    for (std::size_t j = 0; j < headings.size(); ++j) {
        header += headings[j].name + ',';
    }
    if (std::holds_alternative<RowStream>(table.content) || headings.size() < 2 ||
        headings.size() > most_columns || table.rows() < 4 || has_both(header, "x", "y")) {
        return;
    }
    std::size_t const first = headings.size() > 2 && column_of_names(table) == 0 ? 1 : 0;
    std::array<Categories, 2> ends;
    std::set<std::string> nodes;
    for (std::size_t side = 0; side < 2; ++side) {
        auto const column = column_at(table, first + side);
        if (column.fault ||
            (column.kind != Column::Kind::text && std::ranges::any_of(column.numbers, [](double x) {
                 return x < 0 || x != std::floor(x);
             }))) {
            return;
        }
        ends[side] = categories_of(column);
        nodes.insert(ends[side].names.begin(), ends[side].names.end());
    }
    std::set<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        pairs.emplace(ends[0].codes[row], ends[1].codes[row]);
    }
    if (nodes.size() <= pairs.size() + 1 && 2 * pairs.size() > table.rows() &&
        nodes.size() < ends[0].names.size() + ends[1].names.size()) {
        throw InputError({table.name},
                         "the rows may be edges or points. Say which in a header: source and "
                         "target over the ends of edges, or x and y over coordinates");
    }
}

NamedGraph read_points(Path const& path, ReadOptions const& options, ReadingNotes& notes) {
    auto const file = open_table(path, options);
    auto table = file->read({}, {.threads = 1});
    if (extension_of(path) != ".npy") {
        refuse_unheaded_edges(table);
    }
    if (auto const names = column_of_names(table); names && table.rows() <= max_graph_nodes) {
        // Once more, so that a name such as 007 keeps its spelling. Under a header of numbers, as
        // pandas writes it, the column's position may be another's heading.
        auto const headings = headings_of(table);
        auto const position = std::to_string(*names + 1);
        bool is_taken = false;
        for (std::size_t j = 0; j < headings.size(); ++j) {
            is_taken = is_taken || (j != *names && headings[j].name == position);
        }
        if (!is_taken) {
            table = file->read({.id = position}, {.threads = 1});
        }
    }
    std::ranges::copy(table.warnings, std::back_inserter(notes.warnings));
    return graph_of_points(table);
}

/// A table is one of points if it plainly says so or, given `of_points`, unless it says otherwise.
NamedGraph read_any_graph(Path const& path, KnownElements const& nodes,
                          std::optional<ReadOptions> const& of_points, ReadingNotes& notes) {
    auto const extension = extension_of(path);
    std::error_code ignored;
    bool const is_pipe = path == "-" || is_fifo(path, ignored);  // It can be read only once.
    if (of_points && (extension == ".npy" || extension == ".parquet" || is_pipe)) {
        return read_points(path, *of_points, notes);
    }
    FileBytes const file(path);
    refuse_other_graph_formats(path);
    auto const bytes = file.view();
    auto const& text = as_text(bytes, path);
    if (extension == ".graphml" || extension == ".gxl" || extension == ".xml" ||
        looks_like_xml(text)) {
        return read_xml_graph(bytes, path, nodes);
    }
    auto const header = header_in(text);
    if (!holds_edges(path, header) &&
        (of_points || (has_both(header, "x", "y") && !nodes.has("x")))) {
        return read_points(path, of_points.value_or(ReadOptions()), notes);
    }
    return read_edge_list(text, path, nodes, notes);
}

}  // namespace

NamedGraph read_graph(Path const& path, KnownElements const& nodes, ReadingNotes& notes) {
    return read_any_graph(path, nodes, {}, notes);
}

void read_graphs(MatchFiles const& files, GraphsToMatch& graphs, ReadingNotes& notes) {
    std::vector<NamedInput> known;
    if (!files.reference.empty()) {
        NamedProblem problem;
        read_problem({.reference = files.reference}, problem, notes);
        rankings_to_images(known.emplace_back(std::move(*problem.reference)));
        graphs.reference = known.front();
    }
    if (!files.source.empty()) {
        graphs.source =
            read_any_graph(files.source, KnownElements::sources_of(known), files.text, notes);
    }
    if (!files.target.empty()) {
        graphs.target =
            read_any_graph(files.target, KnownElements::targets_of(known), files.text, notes);
    }
}

}  // namespace epitome::io
