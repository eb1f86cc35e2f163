#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// Makes lists of pairs one-to-one. Only pairs that share an end are sorted, and the scratch space
/// serves one list after another.
class OneToOneRule {
public:
    OneToOneRule(std::size_t sources, std::size_t targets) : sources_(sources), targets_(targets) {}

    /// Removes from `numbered` the pairs that are not kept, and notes them in `origin`. At first
    /// `numbered[i]` is `named[i]`, and stands in `lines[i]` if there are lines.
    void apply(PairList const& named, std::span<std::size_t const> lines,
               std::vector<ElementPair>& numbered, InputOrigin& origin);

private:
    enum Use : std::uint8_t { none, once, often, taken };

    /// Returns the positions of those of `contested` that are dropped.
    std::vector<std::size_t> settle(PairList const& named, std::span<ElementPair const> numbered,
                                    std::vector<std::size_t> contested, InputOrigin& origin);

    std::vector<Use> sources_;
    std::vector<Use> targets_;
};

}  // namespace epitome::detail
