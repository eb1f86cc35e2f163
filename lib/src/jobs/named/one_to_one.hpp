#pragma once

#include <span>
#include <vector>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// Makes lists of pairs one-to-one. Only pairs that share an end are sorted, and the scratch space
/// serves one list after another.
class OneToOneRule {
public:
    OneToOneRule(std::size_t sources, std::size_t targets)
        : source_uses_(sources), target_uses_(targets), taken_(targets) {}

    /// Writes the pairs that are kept to `images`, which must be all unmatched, and the others to
    /// `origin`. `numbered[i]` is `named[i]`.
    void apply(PairList const& named, std::span<ElementPair const> numbered,
               std::span<Element> images, InputOrigin& origin);

private:
    std::vector<std::size_t> source_uses_;
    std::vector<std::size_t> target_uses_;
    std::vector<bool> taken_;
};

}  // namespace epitome::detail
