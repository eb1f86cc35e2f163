/// Columns that have a meaning of their own in a split.
#pragma once

#include <cstddef>
#include <span>

namespace epitome {

/// What a model is to predict.
struct Target {
    std::span<double const> values = {};  ///< A finite value for each row.
    bool has_classes = false;             ///< If so, each distinct value is a class.
};

/// A column of the points that stands for an indicator of each of its levels. It holds a level's
/// number times `step`, which is so small that it hardly counts as a distance.
struct LevelColumn {
    static constexpr float step = 0x1p-14F;
    static constexpr std::size_t most_levels = 8192;

    std::size_t column = 0;
    double weight = 1;
};

}  // namespace epitome
