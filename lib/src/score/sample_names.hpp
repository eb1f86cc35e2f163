#pragma once

#include "epitome/table/encoding.hpp"
#include "score/apart.hpp"

namespace epitome::detail {

/// The table's own names for the rows to be kept apart, and for their sets. Rows go by the column
/// of IDs, or else by the first column of text that tells all rows apart. The result holds copies,
/// so the table's cells can be freed.
[[nodiscard]] ApartNames sample_names(NamedTable const& table, Selection const& selection);

}  // namespace epitome::detail
