#include "split/methods/holdout/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace epitome::detail {

Outputs::Outputs(std::span<Target const> targets) {
    constexpr std::size_t most_columns = 64;
    for (Target const& target : targets) {
        if (std::ranges::min(target.values) == std::ranges::max(target.values)) {
            continue;
        }
        auto encoded =
            target.has_classes ? encode_classes(target.values) : encode_numbers(target.values);
        if (columns_ + encoded.width <= most_columns) {
            encoded.first = std::exchange(columns_, columns_ + encoded.width);
            targets_.push_back(std::move(encoded));
        }
    }
}

// The sums are of whole numbers, so that the order of the rows does not change their last bits.
// Every value is halved, which keeps the largest doubles from overflowing.
Outputs::Encoded Outputs::encode_numbers(std::span<double const> values) {
    auto const [least, most] = std::ranges::minmax(values);
    double const half_range = std::max(most / 2 - least / 2, std::numeric_limits<double>::min());
    constexpr double steps = 0x1p31;
    auto const step_of = [&, least = least](double value) {
        return static_cast<std::int64_t>((value / 2 - least / 2) / half_range * steps);
    };
    std::int64_t sum = 0;
    for (double const value : values) {
        sum += step_of(value);
    }
    std::int64_t const mean = sum / std::ssize(values);
    __int128_t squares = 0;
    for (double const value : values) {
        std::int64_t const gap = step_of(value) - mean;
        squares += static_cast<__int128_t>(gap) * gap;
    }
    double const deviation =
        std::sqrt(static_cast<double>(squares) / static_cast<double>(values.size()));
    return {.numbers = values,
            .centre = least / 2 + static_cast<double>(mean) / steps * half_range,
            .deviation = std::max(1.0, deviation) / steps * half_range};
}

Outputs::Encoded Outputs::encode_classes(std::span<double const> values) {
    constexpr std::size_t most_indicators = 32;
    std::map<double, std::uint8_t> indicators;
    for (double const value : values) {
        indicators.try_emplace(value);
    }
    std::size_t rank = 0;
    for (auto& [value, indicator] : indicators) {
        indicator = static_cast<std::uint8_t>(rank++ % most_indicators);
    }
    Encoded encoded = {.width = std::min(rank, most_indicators)};
    encoded.classes.reserve(values.size());
    for (double const value : values) {
        encoded.classes.push_back(indicators[value]);
    }
    return encoded;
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
                values(i, target.first) = static_cast<float>(
                    (target.numbers[rows[i]] / 2 - target.centre) / target.deviation);
            }
        }
    }
    return values;
}

float Outputs::error(std::size_t target, std::span<float const> truth,
                     std::span<float const> prediction) const {
    std::size_t const first = targets_[target].first;
    if (!has_classes(target)) {
        return std::abs(prediction[first] - truth[first]);
    }
    float right = 0;
    float wrong = std::numeric_limits<float>::lowest();
    for (std::size_t column = first; column < first + targets_[target].width; ++column) {
        right += truth[column] * prediction[column];
        wrong = truth[column] > 0 ? wrong : std::max(wrong, prediction[column]);
    }
    return wrong - right;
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
