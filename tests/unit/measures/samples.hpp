#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "epitome/split/generators.hpp"
#include "epitome/split/score.hpp"
#include "epitome/split/split.hpp"

namespace epitome::samples {

inline Labels split_by(std::string method, Points points, std::vector<double> shares = {1, 1},
                       std::uint64_t seed = 0) {
    return split(points, {.shares = std::move(shares), .method = std::move(method), .seed = seed})
        .labels;
}

inline Measurement measure(std::string const& name, Points points, LabelsView labels) {
    return score(points, labels, {.measures = {name}}).at(name);
}

/// Whole numbers, so that rows repeat and distances tie.
inline Matrix<float> rounded(Matrix<float> points) {
    for (float& value : points.values()) {
        value = std::round(value);
    }
    return points;
}

/// Part 0 for the first half of the rows, part 1 for the rest.
inline Labels halves(std::size_t rows) {
    Labels labels(rows / 2, 0);
    labels.resize(rows, 1);
    return labels;
}

inline double distance(Points points, std::size_t a, std::size_t b) {
    double sum = 0;
    for (std::size_t column = 0; column < points.columns(); ++column) {
        double const difference = double{points(a, column)} - points(b, column);
        sum += difference * difference;
    }
    return std::sqrt(sum);
}

}  // namespace epitome::samples
