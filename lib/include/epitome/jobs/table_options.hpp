/// The options that every job on a table shares.
#pragma once

#include "epitome/jobs/options.hpp"
#include "epitome/table/encoding.hpp"

namespace epitome {

/// Which columns count, and how.
[[nodiscard]] Options options_of(Selection& selection);

/// How cells are spelt.
[[nodiscard]] Options options_of(CellOptions& cells);

}  // namespace epitome
