#pragma once

#include <memory>

#include "median/distances/preferences.hpp"
#include "median/search/local_search.hpp"

namespace epitome::detail {

/// Local search under Kendall's distance: each item in turn moves to its best position. Where the
/// margins are not tabled, it looks only some way up and down. `preferences` must outlive it.
[[nodiscard]] std::unique_ptr<LocalSearch> insertion_search(Preferences const& preferences);

}  // namespace epitome::detail
