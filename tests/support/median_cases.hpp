/// Random median problems with all that any distance needs, for tests and benchmarks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>

#include "epitome/core/random.hpp"
#include "epitome/median/generators.hpp"
#include "epitome/median/median.hpp"

namespace epitome::test {

struct MedianCase {
    CorrespondenceSet inputs;
    EdgeList source_graph;
    EdgeList target_graph;
    Matrix<double> attributes;
    double lambda = 1;

    /// They refer to the case.
    [[nodiscard]] MedianOptions options(std::string distance, std::string method = {}) const {
        return {.method = std::move(method),
                .distance = std::move(distance),
                .attributes = attributes,
                .source_graph = source_graph,
                .target_graph = target_graph,
                .lambda = lambda,
                .execution = {.threads = 1}};
    }
};

/// Noisy copies of a permutation, or uniform ones if the noise is 1. The graphs have 2n random
/// edges, with loops and repeats, and that permutation preserves about nine in ten.
inline MedianCase median_case(std::size_t n, std::size_t m, std::uint64_t seed,
                              NoiseOptions const& noise = {}) {
    auto [inputs, truth] = noisy_correspondences(n, m, seed, noise);
    MedianCase made = {std::move(inputs), {}, {}, {n, 2}};
    Random random(derive_key(seed, "case"));
    auto const node = [&] { return static_cast<Element>(random.below(n)); };
    for (std::size_t edge = 0; edge < 2 * n; ++edge) {
        Element const a = node();
        Element const b = node();
        made.source_graph.emplace_back(a, b);
        made.target_graph.emplace_back(truth[a], random.below(10) == 0 ? node() : truth[b]);
    }
    std::ranges::generate(made.attributes.values(), [&] { return random.normal(); });
    return made;
}

template <class Value>
double least_over_permutations(std::size_t n, Value const& value_of) {
    Correspondence permutation(n);
    std::iota(permutation.begin(), permutation.end(), 0);
    double least = value_of(permutation);
    while (std::ranges::next_permutation(permutation).found) {
        least = std::min<double>(least, value_of(permutation));
    }
    return least;
}

/// Kendall's distance from its definition.
inline Weight discordant_pairs(CorrespondenceView a, CorrespondenceView b) {
    Weight count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            count += (a[i] < a[j]) != (b[i] < b[j]) ? 1 : 0;
        }
    }
    return count;
}

}  // namespace epitome::test
