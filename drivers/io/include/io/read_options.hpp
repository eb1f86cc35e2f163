#pragma once

#include <cstddef>
#include <optional>

#include "epitome/jobs/options.hpp"
#include "epitome/table/table.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// How delimited text is laid out and spelt. What is not set is recognised from the text.
struct ReadOptions {
    std::optional<bool> header = {};
    /// Lines above and below the table. Where a count is set, no row is skipped by guess.
    std::optional<std::size_t> skip_lines = {};
    std::optional<std::size_t> skip_footer = {};
    char separator = 0;
    CellOptions cells = {};
    /// If set, text from a compressed file or a pipe is kept in this folder instead of in memory.
    Path scratch = {};
    bool is_one_of_several = false;  ///< Then a header without rows is no error.
};

[[nodiscard]] Options options_of(ReadOptions& reading);

}  // namespace epitome::io
