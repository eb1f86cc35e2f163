/// What the commands share that can read a table in pieces, on ranks or under --memory.
#pragma once

#include "epitome/core/streaming.hpp"
#include "epitome/jobs/table_report.hpp"
#include "io/table_file.hpp"
#include "parallel/mpi_team.hpp"

namespace epitome::cli {

struct StreamingArguments {
    std::size_t memory = 0;  ///< 0 is no limit.
    io::Path scratch;

    /// The one that was given, or else the system's.
    [[nodiscard]] io::Path scratch_folder() const;
    [[nodiscard]] Streaming streaming(parallel::MpiTeam const& team) const;
};

[[nodiscard]] bool is_pipe(io::Path const& file);

/// Gives rank 0 the notes and warnings of every rank's reader. Collective.
void take_remarks(Team const& team, io::TableFile const& file, TableReport& table,
                  std::vector<Message>& warnings);

/// Rank 0's seed, as each rank may have drawn its own. Collective.
[[nodiscard]] std::uint64_t common_seed(parallel::MpiTeam const& team, std::uint64_t own);

}  // namespace epitome::cli
