/// Each input on its own: its distinct pairs in order, and what it says about each.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <vector>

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

/// An input's distinct pairs, by source and then by target.
struct VoterPairs {
    std::vector<Element> sources;
    std::vector<Element> targets;
    LargeVector<Vote> votes =
        {};  ///< Empty if all are 0, as in a one-to-one list without confidences.

    [[nodiscard]] std::size_t size() const { return sources.size(); }
    [[nodiscard]] Vote vote(std::size_t i) const { return votes.empty() ? Vote{} : votes[i]; }
};

/// `counts` are those of the sources and the targets. No confidence may be NaN.
[[nodiscard]] std::vector<VoterPairs> votes_of_inputs(std::vector<NumberedPairs> inputs,
                                                      std::array<std::size_t, 2> counts,
                                                      Execution const& execution);

}  // namespace epitome::detail
