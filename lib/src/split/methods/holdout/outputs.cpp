#include "split/methods/holdout/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/key_index.hpp"
#include "table/number_summary.hpp"

namespace epitome::detail {

Outputs::Outputs(std::span<Target const> targets) {
    constexpr std::size_t most_columns = 64;
    constexpr std::int32_t most_indicators = 32;
    for (auto const [values, has_classes] : targets) {
        Extremes extremes;
        extremes.note(values, 0);
        NumberSummary summary(extremes);
        if (!summary.varies()) {
            continue;
        }
        Encoded encoded{columns_};
        if (has_classes) {
            auto [distinct, ranks] = rank_values(values);
            encoded.width = std::min<std::size_t>(distinct.size(), most_indicators);
            encoded.classes = std::move(ranks);
            std::ranges::for_each(encoded.classes, [](auto& rank) { rank %= most_indicators; });
        } else {
            summary.add(values);
            summary.finish(values.size());
            encoded.numbers.resize(values.size());
            summary.standardise(values, 1, encoded.numbers.data(), 1);
        }
        if (columns_ + encoded.width <= most_columns) {
            columns_ += encoded.width;
            targets_.push_back(std::move(encoded));
        }
    }
}

std::vector<std::size_t> Outputs::columns_up_to(std::size_t classes) const {
    std::vector<std::size_t> columns;
    for (Encoded const& target : targets_) {
        for (std::size_t i = 0; i < target.width && target.width <= classes; ++i) {
            columns.push_back(target.first + i);
        }
    }
    return columns;
}

Matrix<float> Outputs::of(std::span<Row const> rows) const {
    Matrix<float> values(rows.size(), columns_);
    for (Encoded const& target : targets_) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (target.width > 1) {
                values(i, target.first + target.classes[rows[i]]) = 1;
            } else {
                values(i, target.first) = target.numbers[rows[i]];
            }
        }
    }
    return values;
}

float Outputs::squared_error(std::size_t target, std::span<float const> truth,
                             std::span<float const> prediction) const {
    float sum = 0;
    for (std::size_t i = 0; i < targets_[target].width; ++i) {
        std::size_t const column = targets_[target].first + i;
        sum += (prediction[column] - truth[column]) * (prediction[column] - truth[column]);
    }
    return sum;
}

}  // namespace epitome::detail
