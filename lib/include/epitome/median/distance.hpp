/// The median under a distance of your own.
///
/// A distance is any type with one call operator. It must be a metric for `lower_bound` and
/// `optimal` to hold. If every input is a permutation, it only ever sees permutations.
///
/// The search follows small gains, so it does best where every source counts, as in a sum. Under a
/// maximum most moves change nothing, and it may end at the set median.
///
/// It is called from several threads at once unless `execution.threads` is 1; then only the
/// calling thread calls it. What it throws leaves `median` unchanged.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>

#include "epitome/median/correspondence.hpp"
#include "epitome/median/median.hpp"

namespace epitome {

/// `distance(a, b)` is finite and not negative.
template <class D>
concept CorrespondenceDistance = requires(D const& distance, CorrespondenceView a) {
    { distance(a, a) } -> std::convertible_to<double>;
};

/// Optional. `distance.weighted_mean(a, b, share)` is a correspondence m between a and b, that is
/// with d(a, m) + d(m, b) = d(a, b), and about `share` of the way from a. Without it each source
/// takes its image from a or b, which is exact for any distance that is a sum over the sources.
template <class D>
concept HasWeightedMean = requires(D const& distance, CorrespondenceView a, double share) {
    { distance.weighted_mean(a, a, share) } -> std::convertible_to<Correspondence>;
};

/// Optional. `distance.swap_change(a, b, i, j)` is how much d(a, b) grows if sources i and j
/// exchange their images in a. Without it the local search measures the whole distance again.
template <class D>
concept HasSwapChange = requires(D const& distance, CorrespondenceView a, std::size_t i) {
    { distance.swap_change(a, a, i, i) } -> std::convertible_to<double>;
};

/// A distance's functions, without its type. The optional ones may be empty.
struct DistanceFunctions {
    using View = CorrespondenceView;
    std::function<double(View, View)> distance;
    std::function<Correspondence(View, View, double)> weighted_mean;
    std::function<double(View, View, std::size_t, std::size_t)> swap_change;
};

namespace detail {

[[nodiscard]] MedianResult median_under(DistanceFunctions const& functions,
                                        CorrespondenceSet const& inputs,
                                        MedianOptions const& options);

}  // namespace detail

/// As `median(inputs, options)`, with `distance` in place of `options.distance`. The method is
/// evolutionary, or set-median if `options` asks for it. Throws InputError if `options` has data
/// for a built-in distance: attributes, an unmatched cost, graphs or lambda.
template <CorrespondenceDistance D>
[[nodiscard]] MedianResult median(CorrespondenceSet const& inputs, D const& distance,
                                  MedianOptions const& options = {}) {
    using View = CorrespondenceView;
    DistanceFunctions functions;
    functions.distance = [&](View a, View b) { return static_cast<double>(distance(a, b)); };
    if constexpr (HasWeightedMean<D>) {
        functions.weighted_mean = [&](View a, View b, double share) -> Correspondence {
            return distance.weighted_mean(a, b, share);
        };
    }
    if constexpr (HasSwapChange<D>) {
        functions.swap_change = [&](View a, View b, std::size_t i, std::size_t j) {
            return static_cast<double>(distance.swap_change(a, b, i, j));
        };
    }
    return detail::median_under(functions, inputs, options);
}

}  // namespace epitome
