#pragma once

#include <string>
#include <vector>

#include "epitome/table/named_table.hpp"

namespace epitome::detail {

/// The column's numbers or, for yes and no or where `event` is given, 1 and 0. NaN is a missing
/// cell. Throws InputError for other words.
[[nodiscard]] std::vector<double> outcomes_in(NamedTable const& table, std::string const& name,
                                              std::string const& event);

}  // namespace epitome::detail
