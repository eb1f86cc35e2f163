#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "config/node.hpp"
#include "core/text.hpp"

namespace epitome::config {
namespace {

/// To 15 digits of the larger of the two, as a sum is no more exact than its terms.
double rounded(double value, double term) {
    double const scale = std::max(std::abs(value), std::abs(term));
    int const whole_digits = scale > 0 ? static_cast<int>(std::floor(std::log10(scale))) + 1 : 0;
    auto const text = fmt::format("{:.{}f}", value, std::clamp(15 - whole_digits, 0, 340));
    return parse_number(text).value_or(value) + 0.0;  // Adding 0 turns -0 into 0.
}

}  // namespace

std::vector<double> expand_range(Node const& range) {
    range.check_keys(std::vector<std::string>{"from", "to", "step", "factor"});
    double const from = range.at("from").number();
    double const to = range.at("to").number();
    auto const* const step = range.find("step");
    auto const* const factor = range.find("factor");
    if (step != nullptr && factor != nullptr) {
        range.reject("a range has a step or a factor, not both");
    }
    double const added = step != nullptr ? step->number() : 1;
    double const times = factor != nullptr ? factor->number() : 1;
    double const steps =
        factor != nullptr ? std::log(to / from) / std::log(times) : (to - from) / added;
    if (!std::isfinite(steps) || steps < 0 || times <= 0) {
        range.reject(
            fmt::format("the range of '{}' never gets from {} to {}", range.key, from, to));
    }
    constexpr double rounding_slack = 1e-9;
    double const count = std::floor(steps + rounding_slack) + 1;
    if (count > max_range_values) {
        range.reject(fmt::format("the range of '{}' has {} values; the limit is {}", range.key,
                                 count, max_range_values));
    }
    std::vector<double> values;
    values.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
        values.push_back(factor != nullptr ? rounded(from * std::pow(times, i), 0)
                                           : rounded(from + i * added, from));
    }
    return values;
}

}  // namespace epitome::config
