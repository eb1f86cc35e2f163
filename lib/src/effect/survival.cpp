#include "effect/survival.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "epitome/core/error.hpp"

namespace epitome::detail {
namespace {

/// What happens in one arm at one time.
struct Moment {
    double leaving = 0;
    double events = 0;
    double at_risk = 0;
    double area_before = 0;
    double of_event = 0;    ///< What an event now adds to a row's influence on the area.
    double of_waiting = 0;  ///< What a row gains by being at risk up to now.
};

using Curve = std::map<double, Moment>;

/// Completes the moments, and returns the area under the curve.
double integrate(Curve& curve, double rows, double horizon) {
    double survival = 1;
    double area = 0;
    double last = 0;
    double at_risk = rows;
    for (auto& [time, moment] : curve) {
        area += survival * (std::min(time, horizon) - last);
        last = std::min(time, horizon);
        moment.area_before = area;
        moment.at_risk = at_risk;
        survival *= 1 - moment.events / at_risk;
        at_risk -= moment.leaving;
    }
    if (survival > 0 && last < horizon) {
        throw InputError(
            fmt::format("an arm was followed only up to {:g}, so its survival at {:g} is unknown. "
                        "Give an earlier ",
                        last, horizon) +
            mention("horizon"));
    }
    double gained = 0;
    for (auto& [time, moment] : curve) {
        double const survivors = moment.at_risk - moment.events;
        moment.of_event = survivors > 0 ? -rows * (area - moment.area_before) / survivors : 0;
        moment.of_waiting = gained -= moment.of_event * moment.events / moment.at_risk;
    }
    return area;
}

}  // namespace

double longest_follow_up(LabelsView labels, std::span<double const> times) {
    std::vector<double> longest(std::ranges::max(labels) + 1);
    for (std::size_t row = 0; row < times.size(); ++row) {
        longest[labels[row]] = std::fmax(longest[labels[row]], times[row]);
    }
    return std::ranges::min(longest);
}

std::vector<double> restricted_times(LabelsView labels, std::span<double const> times,
                                     std::span<double const> censored, double horizon) {
    if (std::ranges::any_of(times, [](double time) { return time < 0; })) {
        throw InputError("a time to an event cannot be negative");
    }
    if (!(horizon > 0) || std::isinf(horizon)) {
        throw InputError(mention("horizon") + " must be a time after 0");
    }
    auto const is_event = [&](std::size_t row) { return censored.empty() || censored[row] == 0; };
    std::vector<Curve> curves(std::ranges::max(labels) + 1);
    std::vector<double> rows(curves.size());
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (!std::isnan(times[row])) {
            auto& moment = curves[labels[row]][times[row]];
            ++rows[labels[row]];
            ++moment.leaving;
            moment.events += is_event(row) ? 1 : 0;
        }
    }
    std::vector<double> areas(curves.size());
    for (std::size_t arm = 0; arm < curves.size(); ++arm) {
        areas[arm] = integrate(curves[arm], rows[arm], horizon);
    }
    std::vector<double> values(times.begin(), times.end());
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (!std::isnan(times[row])) {
            auto const& moment = curves[labels[row]].at(times[row]);
            values[row] =
                areas[labels[row]] + moment.of_waiting + (is_event(row) ? moment.of_event : 0);
        }
    }
    return values;
}

}  // namespace epitome::detail
