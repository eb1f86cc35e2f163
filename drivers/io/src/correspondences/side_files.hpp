/// Graphs and attributes, read in the light of the names that the inputs use.
#pragma once

#include <string_view>

#include "correspondences/known_elements.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

/// GraphML, GXL, a table with the columns x and y, or else a list of edges.
[[nodiscard]] NamedGraph read_graph(Path const& path, KnownElements const& nodes,
                                    ReadingNotes& notes);

[[nodiscard]] NamedGraph read_xml_graph(std::string_view bytes, Path const& path,
                                        KnownElements const& nodes);

/// Further columns are the edges' attributes.
[[nodiscard]] NamedGraph read_edge_list(std::string_view text, Path const& path,
                                        KnownElements const& nodes, ReadingNotes& notes);

/// A table with a column that names the targets, or a table or .npy array with them in order.
[[nodiscard]] NamedAttributes read_attributes(Path const& path, CellOptions const& spelling,
                                              KnownElements const& targets, ReadingNotes& notes);

}  // namespace epitome::io
