#include "epitome/median/separable.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "epitome/assignment/assignment.hpp"
#include "epitome/core/detail/parallel.hpp"
#include "epitome/core/detail/stopwatch.hpp"
#include "median/exact/dense.hpp"

namespace epitome {
namespace {

struct Vote {
    std::size_t source;
    Weight weight;
};

/// Entry y + 1 lists the sources that some input maps to y; entry 0 is for `unmatched`.
std::vector<std::vector<Vote>> votes_by_image(CorrespondenceSet const& inputs) {
    std::vector<std::vector<Vote>> votes(inputs.targets() + 1);
    for (std::size_t source = 0; source < inputs.sources(); ++source) {
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            auto& list = votes[inputs[k][source] + 1];
            if (list.empty() || list.back().source != source) {
                list.push_back({source, 0});
            }
            list.back().weight += inputs.weights()[k];
        }
    }
    return votes;
}

double finite_distance(SeparableDistance const& distance, Element a, Element b) {
    double const value = distance.between_images(a, b);
    if (!std::isfinite(value)) {
        throw InputError(fmt::format("the distance between images {} and {} is {}", a, b, value));
    }
    return value;
}

/// What each source adds to the SOD with each image.
struct Costs {
    Matrix<double> matched;
    std::vector<double> left_unmatched;
};

/// Sums in the order of the images, so that rounding does not depend on that of the inputs.
Costs costs_of(CorrespondenceSet const& inputs, SeparableDistance const& distance,
               Execution const& execution) {
    Costs costs{{inputs.sources(), inputs.targets()}, std::vector<double>(inputs.sources())};
    auto const votes = votes_by_image(inputs);
    std::vector<double> to_target(inputs.targets());
    for (std::size_t slot = 0; slot < votes.size(); ++slot) {
        if (votes[slot].empty()) {
            continue;
        }
        Element const image = static_cast<Element>(slot) - 1;
        for (std::size_t target = 0; target < to_target.size(); ++target) {
            to_target[target] = finite_distance(distance, image, static_cast<Element>(target));
        }
        double const to_unmatched =
            distance.allows_unmatched ? finite_distance(distance, image, unmatched) : 0;
        for (auto const& [source, weight] : votes[slot]) {
            auto const row = costs.matched.row(source);
            auto const factor = static_cast<double>(weight);
            for (std::size_t target = 0; target < row.size(); ++target) {
                row[target] += factor * to_target[target];
            }
            costs.left_unmatched[source] += factor * to_unmatched;
        }
        detail::report_progress(execution,
                                static_cast<double>(slot + 1) / static_cast<double>(votes.size()));
    }
    return costs;
}

/// Turns each pair's cost into its change to the SOD, or 0 if it is no better than staying
/// unmatched. The best partial matching is then the negative part of a best assignment.
void subtract_staying_unmatched(Costs& costs) {
    constexpr double rounding = 0x1p-46;
    for (std::size_t source = 0; source < costs.matched.rows(); ++source) {
        double const staying = costs.left_unmatched[source];
        for (double& cost : costs.matched.row(source)) {
            cost = staying - cost > rounding * std::abs(staying) ? cost - staying : 0;
        }
    }
}

/// From the definition, since a difference from staying unmatched may have lost digits.
double sod_of(CorrespondenceSet const& inputs, SeparableDistance const& distance,
              CorrespondenceView median) {
    auto const votes = votes_by_image(inputs);
    double sod = 0;
    for (std::size_t slot = 0; slot < votes.size(); ++slot) {
        for (auto const& [source, weight] : votes[slot]) {
            sod += static_cast<double>(weight) *
                   distance.between_images(static_cast<Element>(slot) - 1, median[source]);
        }
    }
    return sod;
}

}  // namespace

SeparableMedian separable_median(CorrespondenceSet const& inputs, SeparableDistance const& distance,
                                 Execution const& execution) {
    if (!distance.allows_unmatched && !inputs.all_permutations()) {
        throw InputError("this distance needs inputs that are permutations of the same elements");
    }
    detail::check_dense_size(inputs);
    detail::Stopwatch const stopwatch;
    Costs costs = costs_of(inputs, distance, detail::stage_of(execution, 0, 0.3));
    if (distance.allows_unmatched) {
        subtract_staying_unmatched(costs);
    }
    Assignment const assignment =
        solve_assignment(costs.matched, {.execution = detail::stage_of(execution, 0.3, 1)});
    SeparableMedian median{.correspondence = assignment.column_of_row,
                           .seconds = stopwatch.seconds()};
    median.optimal = verify_assignment(costs.matched, assignment);
    median.certain = certain_pairs(costs.matched, assignment);
    for (std::size_t source = 0; source < inputs.sources(); ++source) {
        Element& image = median.correspondence[source];
        if (distance.allows_unmatched && image != unmatched && costs.matched(source, image) == 0) {
            image = unmatched;
            median.certain[source] = false;
        }
    }
    median.sod = sod_of(inputs, distance, median.correspondence);
    return median;
}

SeparableMedian footrule_median(CorrespondenceSet const& inputs, Execution const& execution) {
    auto const displacement = [](Element a, Element b) { return std::abs(a - b); };
    return separable_median(inputs, {displacement, false}, execution);
}

}  // namespace epitome
