/// Finds the header among the first rows of a list of pairs or edges.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/median_input.hpp"

namespace epitome::io {

struct LeadingRow {
    std::vector<std::string> cells;  ///< Without the empty ones at the end, but at least two.
    std::size_t line = 0;

    /// Empty where the row has no such column.
    [[nodiscard]] std::string_view operator[](std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
};

struct PairSample {
    LeadingRow header;  ///< Without cells if there is none.
    std::vector<LeadingRow> data;
};

/// A header is a row that calls two columns by usual words for a source and a target, or a later
/// one by a usual word for a confidence. A first row of words above numbers, IRIs or codes is one
/// too. Each guess and each doubt gets a warning.
[[nodiscard]] PairSample sample_pairs(std::string_view text, Path const& path, ReadingNotes& notes);

}  // namespace epitome::io
