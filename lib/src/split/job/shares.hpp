/// The shares of a split, where the user leaves them out or may have mistyped them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "epitome/split/labels.hpp"

namespace epitome::detail {

/// The shares with which to extend the split `earlier`: those `asked` for or, if there are none,
/// the simplest that round to its sizes. Throws InputError if they leave one of its parts without a
/// share.
[[nodiscard]] std::vector<double> shares_for_extension(LabelsView earlier,
                                                       std::vector<double> asked);

/// Empty unless the shares look like fractions, percentages or row counts with a wrong total.
[[nodiscard]] std::string shares_warning(std::span<double const> shares, std::size_t rows);

}  // namespace epitome::detail
