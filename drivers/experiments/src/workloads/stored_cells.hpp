/// The table that an instance names, and its cells as bytes, which rank 0 sends to the others.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "epitome/table/encoding.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

/// Reads `files` as the keys of `io::ReadOptions` say.
[[nodiscard]] NamedTable table_of(Settings const& instance, Selection const& selection = {});

/// The column that the key `outcome` names. Throws InputError unless it has a number in every row.
[[nodiscard]] std::vector<double> outcomes_in(NamedTable const& table, Settings const& instance);

/// Appends to `bytes`, and frees each column as it goes. What the reader doubted is left out.
void store_cells(NamedTable table, std::string& bytes);

/// The result refers to `bytes`.
[[nodiscard]] NamedTable stored_cells(std::string_view bytes);

}  // namespace epitome::experiments
