/// The table of a consensus and the curator's queue, which have most columns in common.
#pragma once

#include <cstdint>
#include <string_view>

#include "epitome/jobs/consensus_job.hpp"
#include "io/files.hpp"

namespace epitome::io {

enum class PairTable : std::uint8_t { kept, all, queue };

void write_pair_table(OutputFile& file, ConsensusReport const& report, PairTable kind,
                      char separator, int threads);

/// Whether any such table has a column of that name.
[[nodiscard]] bool is_own_heading(std::string_view heading);

/// Whether a name gets an apostrophe in a queue. A spreadsheet drops the quotes that keep a name
/// with '#' in front from looking like a comment.
[[nodiscard]] bool needs_apostrophe(std::string_view name);

}  // namespace epitome::io
