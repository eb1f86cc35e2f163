/// Parts that follow one another in a column, such as a date.
#pragma once

#include "split/pieces/regional_split.hpp"

namespace epitome::detail {

/// Each part ends at the change of value that is nearest to its size; ties go to the earlier part.
/// With fixed rows, each part starts at its first fixed row instead. Each rank's batches go to its
/// `sink`, and the result has no labels. Collective. Throws InputError if a part is left empty.
[[nodiscard]] Split split_in_order(EncodedRows const& rows, SplitOptions const& options,
                                   LabelSink const& sink);

}  // namespace epitome::detail
