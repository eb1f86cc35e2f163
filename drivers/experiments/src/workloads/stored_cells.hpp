/// A table's cells as bytes, which rank 0 sends to the others.
#pragma once

#include <string>
#include <string_view>

#include "epitome/table/named_table.hpp"

namespace epitome::experiments {

/// Appends to `bytes`. What the reader doubted is left out.
void store_cells(NamedTable const& table, std::string& bytes);

/// The result refers to `bytes`.
[[nodiscard]] NamedTable stored_cells(std::string_view bytes);

}  // namespace epitome::experiments
