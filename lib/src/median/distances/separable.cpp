#include "epitome/median/separable.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "epitome/assignment/assignment.hpp"
#include "median/distances/separable_objective.hpp"
#include "median/exact/dense.hpp"

namespace epitome::detail {
namespace {

/// Costs that differ by less than this share are tied.
constexpr double tie_tolerance = 1e-12;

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

/// Turns each pair's cost into its change to the SOD, or 0 if it is no better than staying
/// unmatched. The best partial matching is then the negative part of a best assignment.
void subtract_staying_unmatched(ImageCosts& costs) {
    constexpr double rounding = 0x1p-46;
    for (std::size_t source = 0; source < costs.left_unmatched.size(); ++source) {
        double const staying = costs.left_unmatched[source];
        for (double& cost : costs.matched.row(source)) {
            cost = staying - cost > rounding * std::abs(staying) ? cost - staying : 0;
        }
    }
}

/// Replaces the costs by some whose best assignments are the optima with the most votes.
///
/// The optima are the assignments of pairs that cost just their two duals, which leave no line of
/// the longer side spare whose dual is negative. A reward above all votes keeps such lines in use.
void price_optima_by_votes(Matrix<double>& costs, Assignment const& optimum,
                           CorrespondenceSet const& inputs, std::vector<bool> const& is_useless) {
    double largest_dual = 0;
    for (auto const* const duals : {&optimum.row_duals, &optimum.column_duals}) {
        for (double const dual : *duals) {
            largest_dual = std::max(largest_dual, std::abs(dual));
        }
    }
    double const tolerance = std::min(tie_tolerance * largest_dual, 0.5);  // Exact if whole.
    double const reward =
        static_cast<double>(inputs.total_weight()) * static_cast<double>(costs.rows()) + 1;
    for (std::size_t source = 0; source < costs.rows(); ++source) {
        auto const row = costs.row(source);
        for (std::size_t target = 0; target < row.size(); ++target) {
            double const of_source = optimum.row_duals[source];
            double const of_target = optimum.column_duals[target];
            bool const is_tight = row[target] - (of_source + of_target) <= tolerance ||
                                  std::cmp_equal(target, optimum.column_of_row[source]);
            bool const is_needed =
                costs.rows() != costs.columns() &&
                (costs.rows() > costs.columns() ? of_source : of_target) < -tolerance;
            row[target] = !is_tight ? forbidden : is_needed ? -reward : 0;
        }
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            Element const image = inputs[k][source];
            if (image != unmatched && !is_useless[source * row.size() + image]) {
                row[image] -= static_cast<double>(inputs.weights()[k]);
            }
        }
    }
}

/// Per pair, row after row, whether it is no better than staying unmatched.
std::vector<bool> useless_pairs(ImageCosts const& costs) {
    auto const values = costs.matched.values();
    std::vector<bool> is_useless(values.size());
    for (std::size_t pair = 0; !costs.left_unmatched.empty() && pair < values.size(); ++pair) {
        is_useless[pair] = values[pair] == 0;
    }
    return is_useless;
}

Correspondence useful_part(Assignment const& assignment, std::vector<bool> const& is_useless) {
    Correspondence images = assignment.column_of_row;
    std::size_t const targets = assignment.column_duals.size();
    for (std::size_t source = 0; source < images.size(); ++source) {
        if (images[source] != unmatched && is_useless[source * targets + images[source]]) {
            images[source] = unmatched;
        }
    }
    return images;
}

}  // namespace

ImageCosts::ImageCosts(std::size_t sources, std::size_t targets) {
    std::vector<double> cells;
    reserve_large(cells, sources * targets);
    cells.resize(sources * targets);
    matched = {std::move(cells), sources, targets};
}

// Sums in the order of the images, so that rounding does not depend on that of the inputs.
ImageCosts image_costs(CorrespondenceSet const& inputs, SeparableDistance const& distance,
                       Execution const& execution) {
    ImageCosts costs(inputs.sources(), inputs.targets());
    costs.left_unmatched.resize(distance.allows_unmatched ? inputs.sources() : 0);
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
            if (distance.allows_unmatched) {
                costs.left_unmatched[source] += factor * to_unmatched;
            }
        }
        report_progress(execution,
                        static_cast<double>(slot + 1) / static_cast<double>(votes.size()));
    }
    return costs;
}

SeparableMedian median_by_assignment(ImageCosts costs, CorrespondenceSet const& inputs,
                                     std::function<double(CorrespondenceView)> const& sod_of,
                                     Execution const& execution) {
    Stopwatch const stopwatch;
    subtract_staying_unmatched(costs);
    Assignment const assignment =
        solve_assignment(costs.matched, {.execution = stage_of(execution, 0, 0.8)});
    auto const is_useless = useless_pairs(costs);
    SeparableMedian median{.correspondence = useful_part(assignment, is_useless),
                           .seconds = stopwatch.seconds()};
    median.optimal = verify_assignment(costs.matched, assignment);
    median.certain = certain_pairs(costs.matched, assignment);
    median.sod = sod_of(median.correspondence);
    if (std::ranges::count(median.certain, false) > 0) {
        Stopwatch const tie_break;
        price_optima_by_votes(costs.matched, assignment, inputs, is_useless);
        auto most_voted =
            useful_part(solve_assignment(costs.matched, {.execution = stage_of(execution, 0.8, 1)}),
                        is_useless);
        // Beside a huge cost, small ones only seem to be tied.
        if (double const sod = sod_of(most_voted);
            sod <= median.sod + tie_tolerance * std::abs(median.sod)) {
            median.correspondence = std::move(most_voted);
            median.sod = sod;
        }
        median.seconds += tie_break.seconds();
    }
    for (std::size_t source = 0; source < inputs.sources(); ++source) {
        if (median.correspondence[source] != assignment.column_of_row[source]) {
            median.certain[source] = false;
        }
    }
    report_progress(execution, 1);
    return median;
}

}  // namespace epitome::detail

namespace epitome {

SeparableMedian separable_median(CorrespondenceSet const& inputs, SeparableDistance const& distance,
                                 Execution const& execution) {
    if (!distance.allows_unmatched && !inputs.all_permutations()) {
        throw InputError("this distance needs inputs that are permutations of the same elements");
    }
    detail::check_dense_size(inputs);
    Stopwatch const stopwatch;
    auto costs = detail::image_costs(inputs, distance, stage_of(execution, 0, 0.3));
    double const seconds = stopwatch.seconds();
    detail::SeparableObjective const objective(inputs, distance.between_images, {});
    auto median = detail::median_by_assignment(
        std::move(costs), inputs, [&](CorrespondenceView images) { return objective.sod(images); },
        stage_of(execution, 0.3, 1));
    median.seconds += seconds;
    return median;
}

SeparableMedian footrule_median(CorrespondenceSet const& inputs, Execution const& execution) {
    auto const displacement = [](Element a, Element b) { return std::abs(a - b); };
    return separable_median(inputs, {displacement, false}, execution);
}

}  // namespace epitome
