/// What a row near the top of a text is, judged by the rows below it.
#pragma once

#include <cstddef>

#include "delimited/text_sample.hpp"

namespace epitome::io {

/// A title, a comment, a line of export details, or names for groups of columns.
[[nodiscard]] bool stands_above_table(TextSample const& sample, std::size_t i);

/// A header that is one cell short, as R writes none above the rows' names.
[[nodiscard]] bool is_header_without_index(TextSample const& sample, std::size_t i);

/// A line of dashes, which underlines a header or says that no column has a unit.
[[nodiscard]] bool is_row_of_dashes(SampleRow const& row);

/// Words above columns of values. Bounds such as <0.1, and words that recur below, are data.
[[nodiscard]] bool is_row_of_units(TextSample const& sample, std::size_t i);

/// Words under just the leading columns that `header` leaves unnamed, and nothing else. pandas
/// writes the names of its index so, below a header of several levels.
[[nodiscard]] bool is_row_of_index_names(TextSample const& sample, SampleRow const& header,
                                         std::size_t i);

}  // namespace epitome::io
