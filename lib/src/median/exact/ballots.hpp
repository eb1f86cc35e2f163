/// The inputs as the vote count sees them.
#pragma once

#include <cstddef>
#include <vector>

#include "epitome/median/correspondence.hpp"
#include "median/exact/gain_rule.hpp"

namespace epitome::detail {

/// The distinct inputs in lexicographic order, equal ones merged into one heavier ballot. Nothing
/// computed from them can depend on the order of the inputs. They refer to the set's memory.
struct Ballots {
    explicit Ballots(CorrespondenceSet const& inputs);

    [[nodiscard]] std::size_t size() const { return images.size(); }

    std::size_t sources;
    std::size_t targets;
    std::vector<CorrespondenceView> images;
    std::vector<Gain> weights;
    std::vector<std::size_t> ballot_of_input;
};

}  // namespace epitome::detail
