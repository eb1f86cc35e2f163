/// Files to which each rank of a team writes its own ranges.
///
/// Rank 0 opens each as an `OutputFile` and commits it afterwards, so it still appears whole or not
/// at all. The ranks first measure their blocks, and so learn where each belongs.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "epitome/core/streaming.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// Whether every rank can write to what rank 0 puts beside each of these files. That is not so on a
/// node's own disk, or for a pipe. Only rank 0's list counts. Collective.
[[nodiscard]] bool all_ranks_reach(Team const& team, std::span<Path const> destinations);

/// Appends a block's bytes for each file. It is called twice for a block, and must give the same.
using BlockMaker = std::function<void(std::size_t block, std::span<std::string> by_file)>;

/// `files` and their `heads` are rank 0's, and empty on other ranks. `places` has a number for each
/// of this rank's blocks. Over all ranks these differ, and give the blocks' order. Once all ranks
/// have returned, the bytes are on disk. Collective.
void write_together(Team const& team, std::span<OutputFile* const> files,
                    std::span<std::string const> heads, std::span<std::uint64_t const> places,
                    BlockMaker const& make);

}  // namespace epitome::io
