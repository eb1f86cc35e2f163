/// Finds the voters that are variants of one input, such as one matcher under many settings.
///
/// Variants overlap no more than good matchers do, but they differ in another way. Nearly every
/// pair of theirs belongs to most of them or to only one, whereas matchers split into camps over
/// the hard pairs. Independent voters that scatter round the truth look the same, so a group counts
/// only if other voters agree on pairs that its majority lacks.
#pragma once

#include "consensus/candidates.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome::detail {

/// The overlaps of the voters' pairs, with 1 between variants of one input. A voter of a declared
/// family is no variant.
[[nodiscard]] Matrix<double> with_variants_as_copies(Candidates const& candidates,
                                                     Matrix<double> agreement);

}  // namespace epitome::detail
