#pragma once

#include "score/measures/merged_rows.hpp"
#include "score/measures/splits.hpp"

namespace epitome::detail {

/// The criterion that HMP lowers: the mean distance from a row of one part to the nearest row of
/// another, averaged over all ordered pairs of parts. Our reconstruction of Aupetit (2009).
[[nodiscard]] Figures hausdorff(Splits const& splits, MergedRows const& merged);

}  // namespace epitome::detail
