/// The targets as the columns that a model predicts, and the loss of a prediction.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/split/split.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// A target of numbers is one standardised column, and a target of classes has an indicator for
/// each class. Beyond 32 classes, several share an indicator. Targets that no longer fit into 64
/// columns are left out, as are constant ones.
class Outputs {
public:
    /// Refers to the targets' values, which are finite.
    explicit Outputs(std::span<Target const> targets);

    [[nodiscard]] std::size_t targets() const { return targets_.size(); }
    [[nodiscard]] std::size_t columns() const { return columns_; }
    [[nodiscard]] bool has_classes(std::size_t target) const { return targets_[target].width > 1; }

    /// The columns of the targets that have at most so many classes, or numbers.
    [[nodiscard]] std::vector<std::size_t> columns_up_to(std::size_t classes) const;

    /// The true values of these rows.
    [[nodiscard]] Matrix<float> of(std::span<Row const> rows) const;

    /// For numbers, the absolute error. For classes, by how much the best wrong class leads the
    /// true one, which is negative if the answer is right.
    [[nodiscard]] float error(std::size_t target, std::span<float const> truth,
                              std::span<float const> prediction) const {
        std::size_t const first = targets_[target].first;
        if (!has_classes(target)) {
            return std::abs(prediction[first] - truth[first]);
        }
        // The true class is put out of the race by a sum, as a branch would be mispredicted.
        constexpr float far = 1e30F;
        float right = 0;
        float wrong = -far;
        for (std::size_t column = first; column < first + targets_[target].width; ++column) {
            right += truth[column] * prediction[column];
            wrong = std::max(wrong, prediction[column] - far * truth[column]);
        }
        return wrong - right;
    }
    [[nodiscard]] float squared_error(std::size_t target, std::span<float const> truth,
                                      std::span<float const> prediction) const;

private:
    struct Encoded {
        std::size_t first = 0;  ///< Its first column.
        std::size_t width = 1;
        std::vector<float> numbers = {};  ///< Standardised.
        std::vector<std::int32_t> classes = {};
    };

    std::vector<Encoded> targets_;
    std::size_t columns_ = 0;
};

}  // namespace epitome::detail
