/// The way from encoded rows to their parts, which `split`, the job and the streamed job all take.
#pragma once

#include "split/pieces/regional_split.hpp"

namespace epitome::detail {

/// `check_split`, for rows that may have groups and strata of their own.
void check_lists(std::size_t rows, SplitOptions const& options);

/// The rows have taken their constraints. If they are in memory, the result has their labels;
/// otherwise the route must be in regions or in order, and the labels go to `sink`. Collective.
[[nodiscard]] Split draw_split(EncodedRows& rows, SplitOptions options, RoutePlan const& route,
                               LabelSink const& sink = {});

}  // namespace epitome::detail
