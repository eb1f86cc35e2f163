/// The kinds of correspondences that a table may hold. table_kinds.cpp lists them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "correspondences/cells/roles.hpp"

namespace epitome::io {

/// How the header of a table of correspondences is known.
[[nodiscard]] NameHints hints_for(TableMeaning const& meaning);

/// Finds the columns that have a role, and drops those that have none and are not selected.
[[nodiscard]] Roles select_columns(CellTable& table, TableMeaning const& meaning);

/// A pair in each row. The result is one input, or one for each judge of a long table.
[[nodiscard]] Inputs read_pairs(CellTable const& table, Roles const& roles, ReadingNotes& notes);

/// The images of one correspondence in each row, or in each column if the user says so.
[[nodiscard]] Inputs read_image_rows(CellTable const& table, Roles const& roles,
                                     ReadingNotes& notes);

/// For a table of unknown kind: its rankings or rows of images, if it plainly holds such.
[[nodiscard]] std::optional<NamedInput> recognise_wide_table(CellTable const& table,
                                                             Roles const& roles,
                                                             ReadingNotes& notes);

/// Whether the cells are whole numbers that differ, and too many for a pair with a confidence.
[[nodiscard]] bool are_bare_images(std::span<std::string_view const> cells);

/// A first row 0,1,2,... may be pandas' header. It is dropped if the other rows count from 1.
void settle_counting_first_row(NamedInput& input, ReadingNotes& notes);

}  // namespace epitome::io
