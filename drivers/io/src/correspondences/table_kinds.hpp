/// The kinds of correspondences that a table may hold. table_kinds.cpp lists them.
#pragma once

#include "correspondences/cells/roles.hpp"

namespace epitome::io {

/// How the header of a table of correspondences is known.
[[nodiscard]] NameHints hints_for(TableMeaning const& meaning);

/// Finds the columns that have a role, and drops those that have none and are not selected.
[[nodiscard]] Roles select_columns(CellTable& table, TableMeaning const& meaning);

/// A pair in each row. The result is one input, or one for each judge of a long table.
[[nodiscard]] Inputs read_pairs(CellTable const& table, Roles const& roles, ReadingNotes& notes);

}  // namespace epitome::io
