/// Random inputs, and the objectives written out from their definitions.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include "epitome/core/random.hpp"
#include "epitome/median/minimisation.hpp"

namespace epitome::test {

struct Shape {
    std::size_t sources;
    std::size_t targets;
    std::size_t inputs;
    double swaps = 1;    ///< Random swaps per element, from a common start.
    double dropped = 0;  ///< The chance of each pair to be left out.
    Weight max_weight = 1;
};

inline CorrespondenceSet random_set(Shape const& shape, Random& random) {
    Matrix<Element> images(shape.inputs, shape.sources);
    std::vector<Weight> weights;
    Correspondence order(std::max(shape.sources, shape.targets));
    for (std::size_t k = 0; k < shape.inputs; ++k) {
        std::iota(order.rbegin(), order.rend(), 0);
        for (Element& image : order) {
            if (random.uniform() < shape.swaps) {
                std::swap(image, order[random.below(order.size())]);
            }
        }
        for (std::size_t x = 0; x < shape.sources; ++x) {
            bool const kept =
                std::cmp_less(order[x], shape.targets) && random.uniform() >= shape.dropped;
            images(k, x) = kept ? order[x] : unmatched;
        }
        weights.push_back(1 + static_cast<Weight>(random.below(shape.max_weight)));
    }
    return {std::move(images), shape.targets, std::move(weights)};
}

/// Half are permutations. Weights are all 1, small, or as large as they may be.
inline CorrespondenceSet any_set(std::size_t max_elements, std::size_t max_inputs, Random& random) {
    bool const permutations = random.below(2) == 0;
    Shape shape{random.below(max_elements + 1), random.below(max_elements + 1),
                1 + random.below(max_inputs), random.uniform()};
    shape.targets = permutations ? shape.sources : shape.targets;
    shape.dropped = permutations ? 0 : 0.4 * random.uniform();
    Weight const heaviest = CorrespondenceSet::max_total_weight / static_cast<Weight>(shape.inputs);
    shape.max_weight = std::vector<Weight>{1, 1, 4, heaviest}[random.below(4)];
    return random_set(shape, random);
}

inline MinimisationOptions any_objective(CorrespondenceSet const& inputs, Random& random) {
    MinimisationOptions options{.sides = random.below(2) == 0 ? Sides::sources : Sides::both};
    if (random.below(3) == 0) {
        options.min_votes = 1 + static_cast<Weight>(random.below(inputs.total_weight() / 2 + 2));
    }
    return options;
}

inline Weight plain_distance(CorrespondenceView a, CorrespondenceView b, std::size_t targets,
                             Sides sides) {
    Weight distance = 0;
    for (std::size_t x = 0; x < a.size(); ++x) {
        distance += a[x] != b[x];
    }
    for (Element y = 0; sides == Sides::both && std::cmp_less(y, targets); ++y) {
        distance += std::ranges::find(a, y) - a.begin() != std::ranges::find(b, y) - b.begin();
    }
    return distance;
}

inline Weight plain_sod(CorrespondenceSet const& inputs, CorrespondenceView candidate,
                        Sides sides) {
    Weight sod = 0;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        sod += inputs.weights()[k] * plain_distance(inputs[k], candidate, inputs.targets(), sides);
    }
    return sod;
}

inline Weight plain_votes(CorrespondenceSet const& inputs, std::size_t source, Element image) {
    Weight votes = 0;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        votes += image != unmatched && inputs[k][source] == image ? inputs.weights()[k] : 0;
    }
    return votes;
}

/// What a median minimises: the SOD, or under `min_votes` the pairs' shortfall of votes.
inline double loss(CorrespondenceSet const& inputs, CorrespondenceView candidate,
                   MinimisationOptions const& options) {
    if (!options.min_votes) {
        return static_cast<double>(plain_sod(inputs, candidate, options.sides));
    }
    double shortfall = 0;
    for (std::size_t x = 0; x < candidate.size(); ++x) {
        if (candidate[x] != unmatched) {
            shortfall +=
                static_cast<double>(*options.min_votes - plain_votes(inputs, x, candidate[x])) -
                0.5;
        }
    }
    return shortfall;
}

inline CorrespondenceSet reordered(CorrespondenceSet const& inputs, Random& random) {
    std::vector<std::size_t> order(inputs.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    Matrix<Element> images(inputs.size(), inputs.sources());
    std::vector<Weight> weights;
    for (std::size_t k = 0; k < order.size(); ++k) {
        std::ranges::copy(inputs[order[k]], images.row(k).begin());
        weights.push_back(inputs.weights()[order[k]]);
    }
    return {std::move(images), inputs.targets(), std::move(weights)};
}

}  // namespace epitome::test
