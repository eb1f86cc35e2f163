/// Each input on its own: its distinct pairs in order, and what it says about each.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <vector>

#include "core/key_sort.hpp"
#include "core/large_vector.hpp"
#include "correspondence/listed_inputs.hpp"

namespace epitome::detail {

struct Vote {
    /// The place of its confidence among those of the voter, from -1/2 to 1/2. Ties share the mean.
    float rank;
    /// The confidences of the voter's other pairs with this source or target, over this one's.
    float own_rivals;

    auto operator<=>(Vote const&) const = default;
};

/// An input's pairs, by source and then by target. Each key is a `key_of_pair`, and each value
/// holds a `Vote`.
using VoterPairs = LargeVector<Keyed>;

[[nodiscard]] inline std::array<Element, 2> ends_in(Keyed pair) {
    return {static_cast<Element>(pair.key >> 32), static_cast<Element>(pair.key)};
}

[[nodiscard]] inline Vote vote_in(Keyed pair) {
    return std::bit_cast<Vote>(pair.value);
}

/// `targets` says how many there are. No confidence may be NaN.
[[nodiscard]] std::vector<VoterPairs> votes_of_inputs(std::vector<NumberedPairs> inputs,
                                                      std::size_t targets,
                                                      Execution const& execution);

}  // namespace epitome::detail
