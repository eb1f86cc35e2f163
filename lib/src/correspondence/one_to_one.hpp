#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "core/key_sort.hpp"
#include "core/large_vector.hpp"
#include "correspondence/listed_inputs.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// Makes lists of pairs one-to-one greedily: by falling confidence, then by the source's bytes,
/// then by the target's. Only pairs that share an end are sorted.
class OneToOneRule {
public:
    /// What a thread needs for one list after another.
    struct Scratch {
        std::array<std::vector<std::uint8_t>, 2> uses;  ///< Of each source and each target.
        LargeVector<Keyed> contested;
        LargeVector<Keyed> room;
    };

    /// Both arguments must outlive the rule.
    OneToOneRule(ElementNames const& sources, ElementNames const& targets)
        : names_{&sources, &targets} {}

    /// Enters the pairs that are kept into `images`, which has `unmatched` for each source, and
    /// notes the others in `origin`. Several threads may call it at once.
    void apply(NumberedPairs const& list, std::span<Element> images, InputOrigin& origin,
               Scratch& scratch);

private:
    void sort_contested(NumberedPairs const& list, Scratch& scratch);

    std::array<ElementNames const*, 2> names_;
    /// Each element's place in the order of the bytes. Empty where that is its number.
    std::array<std::vector<Element>, 2> places_;
    std::once_flag has_places_;
};

}  // namespace epitome::detail
