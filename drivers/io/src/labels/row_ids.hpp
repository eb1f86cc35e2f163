/// Matches the entries of a file of labels to a table's rows by their IDs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/labels_file.hpp"

namespace epitome::io {

inline constexpr std::size_t no_row = -1;

/// For each entry, the row with its ID. An ID that no row has as it is spelt goes by its value, as
/// a spreadsheet turns 007 into 7. Throws InputError, with the line, if an entry has no row,
/// unless the table may have lost rows.
[[nodiscard]] std::vector<std::size_t> rows_with_ids(NamedTable const& entries,
                                                     TableRows const& rows);

/// The ID of the first row that is not `listed`. There must be one.
[[nodiscard]] std::string first_id_left_out(std::span<std::size_t const> listed,
                                            TableRows const& rows);

}  // namespace epitome::io
