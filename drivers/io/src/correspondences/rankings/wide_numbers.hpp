/// Wide tables of ranks or scores, with one ranking in each row or in each column.
#pragma once

#include "correspondences/rankings/long_rankings.hpp"

namespace epitome::io {

enum class Numbers {
    scores,
    ranks,
    unknown,  ///< Read as ranks, with a warning, if they look like ranks. Else they are refused.
};

/// Qualtrics writes two more rows under its header: the questions, and IDs in JSON. This is how
/// many of them the table has kept.
[[nodiscard]] std::size_t rows_of_survey_header(CellTable const& table);

[[nodiscard]] Inputs read_wide_numbers(CellTable const& table, Roles const& roles, Numbers numbers,
                                       ReadingNotes& notes);

}  // namespace epitome::io
