/// Graph files by their format.
#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "correspondences/cells/cells.hpp"
#include "correspondences/row_numbers.hpp"
#include "correspondences/side_files.hpp"
#include "correspondences/xml.hpp"
#include "io/file_bytes.hpp"
#include "io/match_input.hpp"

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

/// The first line that is no comment.
std::string_view header_in(std::string_view text) {
    for (LineReader lines(text); auto const line = lines.next();) {
        if (!trimmed(*line).empty() && !line->starts_with('#')) {
            return *line;
        }
    }
    return {};
}

bool has_both(std::string_view header, std::string_view first, std::string_view second) {
    return heading_has_word(header, {first}) && heading_has_word(header, {second});
}

bool holds_edges(Path const& path, std::string_view header) {
    constexpr std::array endings = {".edges", ".edgelist", ".el", ".sif"};
    return std::ranges::count(endings, extension_of(path)) > 0 ||
           has_both(header, "source", "target") || has_both(header, "from", "to") ||
           has_both(header, "src", "dst");
}

NamedGraph read_points(Path const& path, ReadOptions const& options, ReadingNotes& notes) {
    auto const file = open_table(path, options);
    auto table = file->read({}, {.threads = 1});
    if (auto const names = column_of_names(table); names && table.rows() <= max_graph_nodes) {
        // Once more, so that a name such as 007 keeps its spelling.
        table = file->read({.id = std::to_string(*names + 1)}, {.threads = 1});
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
