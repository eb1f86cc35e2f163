/// The options that every job on a table shares.
#pragma once

#include "epitome/jobs/options.hpp"
#include "epitome/table/encoding.hpp"

namespace epitome {

/// Which columns count, and how.
[[nodiscard]] Options options_of(Selection& selection);

/// How cells are spelt.
[[nodiscard]] Options options_of(CellOptions& cells);

/// Whether copies count as a leak. It refers to the member.
[[nodiscard]] Option copies_option(bool& frees_copies);

/// For `SplitOptions::apart`: empty, or each row's code in the column that `selection` keeps apart.
[[nodiscard]] std::vector<std::int32_t> apart_codes(NamedTable const& table,
                                                    Selection const& selection);

}  // namespace epitome
