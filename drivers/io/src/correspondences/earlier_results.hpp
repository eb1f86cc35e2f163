/// Recognises the files that come out of the program, lest they go back in as votes.
#pragma once

#include "io/files.hpp"

namespace epitome::io {

enum class EarlierResult {
    none,
    median,
    consensus,
    queue,        ///< As it was written, or filled in.
    typed_sheet,  ///< Any other table with a column of verdicts.
};

/// By the first bytes. Pipes and packed files are not looked into.
[[nodiscard]] EarlierResult earlier_result_in(Path const& path);

}  // namespace epitome::io
