#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// What all of the names begin with.
[[nodiscard]] std::string_view stem_of(std::span<std::string_view const> names);

/// The indices of `names`, which must be distinct, in the order of their bytes. Their first `depth`
/// bytes must be the same.
///
/// Names lie all over memory, so comparing them is slow. This takes the bytes that occur for the
/// digits of a number, sorts by as many digits as a key holds, and repeats that on ties.
[[nodiscard]] std::vector<Element> order_by_bytes(std::span<std::string_view const> names,
                                                  std::size_t depth = 0);

}  // namespace epitome::detail
