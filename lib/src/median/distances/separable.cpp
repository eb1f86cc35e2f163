/// The exact median of a `SeparableObjective`, by one dense assignment.
#include "epitome/median/separable.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/stopwatch.hpp"
#include "correspondence/inverse.hpp"
#include "median/distances/separable_objective.hpp"
#include "median/exact/dense.hpp"

namespace epitome::detail {

/// Costs that differ by less than this share are tied.
constexpr double tie_tolerance = 1e-12;

void SeparableObjective::measure(Element image, std::size_t first,
                                 std::span<double> distances) const {
    for (auto target = static_cast<Element>(first); double& value : distances) {
        value = distance_.between_images(image, target++);
        if (!std::isfinite(value)) {
            throw InputError(fmt::format("the distance between images {} and {} is {}", image,
                                         target - 1, value));
        }
    }
}

// A few targets at a time, so that their distances from all voted images stay in the cache.
void SeparableObjective::fill_costs(Matrix<double>& costs, Execution const& execution) const {
    constexpr std::size_t width = 32;
    std::vector<Element> voted;
    std::vector<Element> slots(costs.columns() + 1, unmatched);  // Shifted by one for `unmatched`.
    for (Element const image : inputs().images().values()) {
        if (slots[image + 1] == unmatched) {
            slots[image + 1] = static_cast<Element>(voted.size());
            voted.push_back(image);
        }
    }
    std::vector<Matrix<double>> tables(thread_count(execution), {voted.size(), width});
    parallel_for((costs.columns() + width - 1) / width, execution,
                 [&](std::size_t block, int thread) {
                     std::size_t const count = std::min(width, costs.columns() - block * width);
                     Matrix<double>& table = tables[thread];
                     for (std::size_t slot = 0; slot < voted.size(); ++slot) {
                         measure(voted[slot], block * width, table.row(slot).first(count));
                     }
                     for (std::size_t source = 0; source < costs.rows(); ++source) {
                         std::array<double, width> sums = {};
                         for (auto const [answer, votes] : poll_[source]) {
                             double const* const distances = table.row(slots[answer + 1]).data();
                             for (std::size_t j = 0; j < width; ++j) {
                                 sums[j] += votes * distances[j];
                             }
                         }
                         std::copy_n(sums.begin(), count, &costs(source, block * width));
                     }
                 });
}

double SeparableObjective::change(double cost, double staying) {
    constexpr double rounding = 0x1p-46;
    return staying - cost > rounding * std::abs(staying) ? cost - staying : 0;
}

bool SeparableObjective::is_useful(std::size_t source, Element image) const {
    return image != unmatched && (!distance_.allows_unmatched ||
                                  change(cost(source, image), cost(source, unmatched)) < 0);
}

// The optima are the assignments of pairs that cost just their two duals, which leave no line of
// the longer side spare whose dual is negative. A reward above all votes keeps such lines in use.
// The certain pairs take no part, so the rest fits into the start of the matrix.
Correspondence SeparableObjective::most_voted(Matrix<double>& costs, Assignment const& optimum,
                                              std::vector<bool> const& certain,
                                              Execution const& execution) const {
    Correspondence images = optimum.column_of_row;
    Correspondence const owners = inverse(images, costs.columns());
    std::vector<Element> sources;
    std::vector<Element> targets;
    double largest_dual = 0;
    for (Element source = 0; source < std::ssize(images); ++source) {
        sources.resize(sources.size() + (certain[source] ? 0 : 1), source);
        largest_dual = std::max(largest_dual, std::abs(optimum.row_duals[source]));
    }
    for (Element target = 0; target < std::ssize(owners); ++target) {
        targets.resize(
            targets.size() + (owners[target] != unmatched && certain[owners[target]] ? 0 : 1),
            target);
        largest_dual = std::max(largest_dual, std::abs(optimum.column_duals[target]));
    }
    double const tolerance = std::min(tie_tolerance * largest_dual, 0.5);  // Exact if whole.
    double const reward =
        static_cast<double>(inputs().total_weight()) * static_cast<double>(costs.rows()) + 1;
    Correspondence const places = inverse(targets, costs.columns());
    double* row = costs.values().data();
    for (Element const source : sources) {
        double const of_source = optimum.row_duals[source];
        for (std::size_t j = 0; j < targets.size(); ++j) {
            double const of_target = optimum.column_duals[targets[j]];
            bool const is_tight =
                costs(source, targets[j]) - (of_source + of_target) <= tolerance ||
                targets[j] == images[source];
            bool const is_needed =
                costs.rows() != costs.columns() &&
                (costs.rows() > costs.columns() ? of_source : of_target) < -tolerance;
            row[j] = !is_tight ? forbidden : is_needed ? -reward : 0;
        }
        for (auto const [answer, votes] : poll_[source]) {
            if (is_useful(source, answer) && places[answer] != unmatched) {
                row[places[answer]] -= votes;
            }
        }
        row += targets.size();
    }
    auto const chosen = solve_assignment({costs.values().data(), sources.size(), targets.size()},
                                         {.execution = execution})
                            .column_of_row;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        images[sources[i]] = chosen[i] == no_partner ? unmatched : targets[chosen[i]];
    }
    return images;
}

// Where sources may stay unmatched, the best matching is the negative part of a best assignment.
MedianResult SeparableObjective::exact_median(Execution const& execution) const {
    Stopwatch const stopwatch;
    std::vector<double> cells;
    reserve_large(cells, inputs().sources() * inputs().targets());
    cells.resize(inputs().sources() * inputs().targets());
    Matrix<double> costs(std::move(cells), inputs().sources(), inputs().targets());
    fill_costs(costs, stage_of(execution, 0, 0.3));
    for (std::size_t source = 0; distance_.allows_unmatched && source < costs.rows(); ++source) {
        double const staying = cost(source, unmatched);
        std::ranges::for_each(costs.row(source),
                              [&](double& each) { each = change(each, staying); });
    }
    auto const useful_part = [&](Correspondence images) {
        for (std::size_t source = 0; source < images.size(); ++source) {
            images[source] = is_useful(source, images[source]) ? images[source] : unmatched;
        }
        return images;
    };
    Assignment const optimum =
        solve_assignment(costs, {.execution = stage_of(execution, 0.3, 0.8)});
    MedianResult median = {.correspondence = useful_part(optimum.column_of_row),
                           .seconds = stopwatch.seconds()};
    median.optimal = verify_assignment(costs, optimum);
    median.certain = certain_pairs(costs, optimum);
    median.sod = sod(median.correspondence);

    Stopwatch const tie_break;
    auto voted =
        useful_part(most_voted(costs, optimum, median.certain, stage_of(execution, 0.8, 1)));
    // Beside a huge cost, small ones only seem to be tied.
    if (double const own = sod(voted); own <= median.sod + tie_tolerance * std::abs(median.sod)) {
        median.correspondence = std::move(voted);
        median.sod = own;
    }
    median.seconds += tie_break.seconds();
    for (std::size_t source = 0; source < costs.rows(); ++source) {
        median.certain[source] =
            median.certain[source] && median.correspondence[source] != unmatched;
    }
    median.lower_bound = median.optimal ? median.sod : 0;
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
    // The caller's function need not be safe on several threads.
    auto median =
        detail::SeparableObjective(inputs, distance, {}).exact_median({1, execution.on_progress});
    return {std::move(median.correspondence), median.sod, median.optimal, std::move(median.certain),
            median.seconds};
}

SeparableMedian footrule_median(CorrespondenceSet const& inputs, Execution const& execution) {
    auto const displacement = [](Element a, Element b) { return std::abs(a - b); };
    return separable_median(inputs, {displacement, false}, execution);
}

}  // namespace epitome
