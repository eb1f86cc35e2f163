/// The split of a long table, region by region.
#pragma once

#include "split/pieces/route.hpp"

namespace epitome::detail {

/// Takes a region's rows and their labels, from one thread at a time.
using LabelSink = std::function<void(RowBatch const&, LabelsView)>;

/// Each rank's regions go to its `sink`. The result has no labels. Collective.
[[nodiscard]] Split split_in_regions(EncodedRows& rows, SplitOptions const& options,
                                     RoutePlan const& route, LabelSink const& sink);

}  // namespace epitome::detail
