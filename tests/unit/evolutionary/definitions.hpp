/// Every distance straight from its definition.
#pragma once

#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <string>

#include "correspondence/inverse.hpp"
#include "median/distances/distances.hpp"
#include "support/matchings.hpp"
#include "support/median_cases.hpp"

namespace epitome::test {

inline bool takes_partial(std::string const& distance) {
    return distance != "footrule" && distance != "kendall";
}

inline double differing_entries(CorrespondenceView a, CorrespondenceView b) {
    double count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        count += a[i] != b[i] ? 1 : 0;
    }
    return count;
}

inline double attribute_distance(MedianCase const& given, CorrespondenceView a,
                                 CorrespondenceView b) {
    auto const& rows = given.attributes;
    auto const apart = [&](std::size_t s, std::size_t t) {
        return std::hypot(rows(s, 0) - rows(t, 0), rows(s, 1) - rows(t, 1));
    };
    double largest = 0;
    for (std::size_t s = 0; s < rows.rows(); ++s) {
        for (std::size_t t = 0; t < s; ++t) {
            largest = std::max(largest, apart(s, t));
        }
    }
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (a[i] != b[i]) {
            sum += a[i] == unmatched || b[i] == unmatched ? largest / 2 : apart(a[i], b[i]);
        }
    }
    return sum;
}

inline std::set<std::array<Element, 4>> edge_pairs(MedianCase const& given, CorrespondenceView f) {
    std::set<std::array<Element, 4>> pairs;
    for (auto const& [x, y] : given.source_graph) {
        for (auto const& [u, v] : given.target_graph) {
            if ((f[x] == u && f[y] == v) || (f[x] == v && f[y] == u)) {
                pairs.insert({std::min(x, y), std::max(x, y), std::min(u, v), std::max(u, v)});
            }
        }
    }
    return pairs;
}

inline double defined_distance(MedianCase const& given, std::string const& name,
                               CorrespondenceView a, CorrespondenceView b) {
    if (name == "kendall") {
        return static_cast<double>(discordant_pairs(a, b));
    }
    if (name == "attribute") {
        return attribute_distance(given, a, b);
    }
    if (name == "footrule") {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                                  [](Element s, Element t) { return std::abs(s - t); });
    }
    double const hamming = differing_entries(a, b);
    if (name == "hamming-both") {
        std::size_t const targets = given.inputs.targets();
        return hamming +
               differing_entries(detail::inverse(a, targets), detail::inverse(b, targets));
    }
    if (name == "structure") {
        std::vector<std::array<Element, 4>> differing;
        std::ranges::set_symmetric_difference(edge_pairs(given, a), edge_pairs(given, b),
                                              std::back_inserter(differing));
        return hamming + given.lambda * static_cast<double>(differing.size());
    }
    return hamming;
}

inline double defined_sod(MedianCase const& given, std::string const& name, CorrespondenceView f) {
    double sum = 0;
    for (std::size_t k = 0; k < given.inputs.size(); ++k) {
        sum += static_cast<double>(given.inputs.weights()[k]) *
               defined_distance(given, name, f, given.inputs[k]);
    }
    return sum;
}

/// The least value over the permutations if the inputs are such, else over all correspondences.
template <class Value>
double least_by_enumeration(CorrespondenceSet const& inputs, Value const& value_of) {
    return inputs.all_permutations()
               ? least_over_permutations(inputs.sources(), value_of)
               : least_matchings(inputs.sources(), inputs.targets(), value_of).value;
}

/// All but `graph`, which is fitted to its inputs and has tests of its own.
inline std::vector<std::string> defined_distances() {
    auto names = distance_names();
    std::erase(names, "graph");
    return names;
}

inline detail::ObjectivePointer objective_of(MedianCase const& given, std::string const& name) {
    using namespace detail;
    std::array const binders = {bind_hamming, bind_hamming_both, bind_footrule,
                                bind_kendall, bind_attribute,    bind_structure};
    auto const names = distance_names();
    return binders.at(std::ranges::find(names, name) -
                      names.begin())({given.inputs, given.options(name), {.threads = 1}});
}

/// Varies with the seed: the noise, λ, the weights and, if the distance allows, unmatched sources
/// and more targets than sources.
inline MedianCase varied_case(std::string const& distance, std::size_t n, std::size_t m,
                              std::uint64_t seed) {
    Random random(seed);
    bool const partial = takes_partial(distance) && seed % 2 == 1;
    auto made =
        median_case(n, m, seed, {0.3 + 0.35 * static_cast<double>(seed % 3), partial ? 0.2 : 0});
    std::size_t const sources = partial && seed % 4 == 1 ? n - 1 : n;
    std::erase_if(made.source_graph, [&](auto const& edge) {
        return std::cmp_greater_equal(std::max(edge.first, edge.second), sources);
    });
    Matrix<Element> images(m, sources);
    std::vector<Weight> weights(m);
    for (std::size_t k = 0; k < m; ++k) {
        std::ranges::copy(made.inputs[k].first(sources), images.row(k).begin());
        weights[k] = seed % 5 < 2 ? 1 + static_cast<Weight>(random.below(4)) : 1;
    }
    made.inputs = {std::move(images), n, std::move(weights)};
    made.lambda = std::array{1.0, 0.3, 4.0}[random.below(3)];
    return made;
}

/// Whether it is one-to-one, and a permutation where the inputs all are.
inline bool fits(CorrespondenceSet const& inputs, Correspondence const& f) {
    CorrespondenceSet const alone({f, 1, inputs.sources()}, inputs.targets());
    return alone.all_permutations() || !inputs.all_permutations();
}

}  // namespace epitome::test
