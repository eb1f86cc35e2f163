#pragma once

#include <arrow/chunked_array.h>

#include "epitome/table/table.hpp"

namespace epitome::io {

/// A column of a piece. Numbers, truth values and times keep their values, and all else is read as
/// its text.
[[nodiscard]] Column column_of_arrow(arrow::ChunkedArray const& cells, CellOptions const& options);

}  // namespace epitome::io
