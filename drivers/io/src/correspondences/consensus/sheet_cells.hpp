/// The cells that the table of a consensus and the curator's sheet have in common.
#pragma once

#include <string>
#include <vector>

#include "epitome/jobs/consensus_job.hpp"
#include "io/files.hpp"

namespace epitome::io {

using Cells = std::vector<std::string>;

/// The headings of `cells_of`, and then `more`.
[[nodiscard]] Cells pair_headings(Cells const& more);

/// The lists are guarded against being read as formulas, and the source and target are not.
[[nodiscard]] Cells cells_of(DescribedPair pair);

void write_cells(OutputFile& file, Cells const& cells, char separator);

}  // namespace epitome::io
