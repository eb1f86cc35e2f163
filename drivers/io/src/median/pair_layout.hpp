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
    std::optional<std::size_t> relation = {};
    std::vector<std::string> header = {};  ///< Empty if there is none.
    std::size_t header_line = 0;

    /// Whether `row` is data, and not a title, the header or a repeat of it. Throws InputError if
    /// it is data but has too few or too many cells.
    [[nodiscard]] bool admits(TableRows const& row) const;
};

/// A header is a row that calls two columns by usual names for a source and a target, or a later
/// one by a usual name for a confidence. A first row of words above numbers or IRIs is one too;
/// that guess gets a warning, as do rows above a header that could be pairs.
[[nodiscard]] PairLayout find_layout(std::string_view text, Path const& path, ReadingNotes& notes);

}  // namespace epitome::io
