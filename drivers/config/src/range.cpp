#include "config/range.hpp"

#include <cmath>

#include <fmt/format.h>

#include "epitome/core/detail/text.hpp"

namespace epitome::config {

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
    for (int i = 0; i < count; ++i) {
        double const value = factor != nullptr ? from * std::pow(times, i) : from + i * added;
        values.push_back(detail::parse_number(fmt::format("{:.15g}", value)).value());
    }
    return values;
}

}  // namespace epitome::config
