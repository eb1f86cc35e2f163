/// How alike a source's arc and a target's arc are, by their attributes and their vectors.
#pragma once

#include <algorithm>
#include <cstddef>

#include "graph/comparison.hpp"

namespace epitome::detail {

class ArcAffinity {
public:
    /// `graphs` must outlive it.
    explicit ArcAffinity(Comparison const& graphs);

    /// From 0 to 1. It is exactly 0 for most arcs that are unlike.
    [[nodiscard]] double operator()(std::size_t source_arc, std::size_t target_arc) const {
        double gap = squared_gap(sources_.row(source_arc), targets_.row(target_arc));
        for (std::size_t column = 0; column < source_labels_.columns(); ++column) {
            gap += source_labels_(source_arc, column) == target_labels_(target_arc, column) ? 0 : 2;
        }
        // This is near exp(-gap), but ends.
        double const root = std::max(0.0, 1 - gap / 4);
        return root * root * root * root;
    }

private:
    Matrix<double> sources_;
    Matrix<double> targets_;
    MatrixView<std::int32_t> source_labels_;
    MatrixView<std::int32_t> target_labels_;
};

}  // namespace epitome::detail
