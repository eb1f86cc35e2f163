#pragma once

#include "table/typed_table.hpp"

namespace epitome::detail {

/// Warns of each feature that is named like an ID and has many values that recur, since its rows
/// may have to stay together. Each column of such a name takes a pass. Collective.
void warn_of_repeated_ids(TypedTable const& table, std::vector<Message>& warnings);

}  // namespace epitome::detail
