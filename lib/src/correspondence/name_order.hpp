#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// The indices of `names`, which must be distinct, in the order of their bytes.
///
/// IRIs share long beginnings and lie all over memory, so comparing them whole is slow. This skips
/// what all have in common, sorts by the next seven bytes as one number, and repeats that on ties.
[[nodiscard]] std::vector<Element> order_by_bytes(std::span<std::string_view const> names);

}  // namespace epitome::detail
