/// What mpirun or srun has told this process, which takes no MPI to find out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace epitome::parallel {

/// Nothing unless a launcher has prepared MPI for this process.
[[nodiscard]] std::optional<std::int64_t> launcher_rank();

/// Whether a launcher started this process as any rank but the first.
[[nodiscard]] bool is_later_rank();

/// The processes that the launcher started, or 1.
[[nodiscard]] std::int64_t copies_launched();

/// Whether a launcher started several copies of this very command, perhaps behind a wrapper such as
/// `time`. Not so if it started a script, which gives each rank its own commands to run.
[[nodiscard]] bool is_one_of_copies(std::span<char* const> arguments);

}  // namespace epitome::parallel
