/// Which columns of a list of pairs hold what.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "correspondences/table_kinds.hpp"

namespace epitome::io {

struct PairLayout {
    std::size_t source = 0;
    std::size_t target = 1;
    std::optional<std::size_t> confidence = {};
    bool is_cost = false;  ///< Whether the least confidence is the best.
    std::optional<std::size_t> relation = {};
    std::array<std::optional<std::size_t>, 2> labels = {};  ///< Of the source and of the target.
};

/// The user's roles decide first, then the headings, and then the columns' order and cells. Each
/// guess gets a warning. Throws InputError if a header leaves open which columns are the sides.
[[nodiscard]] PairLayout find_pair_layout(CellTable const& table, Roles const& roles,
                                          ReadingNotes& notes);

}  // namespace epitome::io
