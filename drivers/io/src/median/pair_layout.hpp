/// Which columns of a list of pairs or edges hold what, and where its data starts.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cells.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

struct PairLayout {
    std::size_t source = 0;
    std::size_t target = 1;
    std::optional<std::size_t> confidence = {};
    bool is_cost = false;             ///< Whether the least confidence is the best.
    bool guesses_confidence = false;  ///< Whether its heading is no usual word.
    bool leaves_columns_out = false;  ///< Whether columns without a heading have no role.
    std::optional<std::size_t> relation = {};
    std::vector<std::string> header = {};  ///< Empty if there is none.
    std::size_t header_line = 0;

    /// Whether `row` is data, and not a title, the header or a repeat of it. Throws InputError if
    /// it is data but has too few or too many cells.
    [[nodiscard]] bool admits(TableRows const& row) const;
};

/// Throws InputError if there is a header, and it leaves more than two columns that could be the
/// sides. Where the sides are chosen among other columns, a warning names them.
[[nodiscard]] PairLayout find_layout(std::string_view text, Path const& path, ReadingNotes& notes);

}  // namespace epitome::io
