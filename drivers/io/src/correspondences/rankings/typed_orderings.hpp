/// Orderings as people type them, with several items in one cell or line.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "correspondences/rankings/ranking_cells.hpp"

namespace epitome::io {

/// The separator of a text of orderings, where blanks would pass for it although they stand within
/// names or round '>'. Otherwise 0, unless only blanks can part rows. Throws InputError if they
/// could be either.
[[nodiscard]] char separator_of_orderings(std::string_view text, std::string const& file,
                                          TableMeaning const& meaning);

/// A column with a whole ordering in each cell, as in "Oak > Elm = Ash" or "Oak;Elm;Ash;".
struct TypedColumn {
    std::size_t column;
    char mark;
};

/// Throws InputError if the table has several.
[[nodiscard]] std::optional<TypedColumn> typed_column(CellTable const& table);

[[nodiscard]] Inputs read_typed_orderings(CellTable const& table, Roles const& roles,
                                          TypedColumn typed, ReadingNotes& notes);

}  // namespace epitome::io
