/// The exact median of a `SeparableObjective`, by one assignment.
#include "epitome/median/separable.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "assignment/candidates.hpp"
#include "core/stopwatch.hpp"
#include "correspondence/inverse.hpp"
#include "median/distances/separable_objective.hpp"
#include "median/exact/dense.hpp"

namespace epitome::detail {

/// Costs that differ by less than this share are tied.
constexpr double tie_tolerance = 1e-12;

namespace {

/// What a pair of this cost changes in the SOD, or 0 if it is no better than staying unmatched.
double change(double cost, double staying) {
    constexpr double rounding = 0x1p-46;
    return staying - cost > rounding * std::abs(staying) ? cost - staying : 0;
}

/// Gives the spare targets to the unmatched sources, with so many of each.
Correspondence as_permutation(CorrespondenceView input, std::size_t size) {
    Correspondence images(input.begin(), input.end());
    images.resize(size, unmatched);
    Correspondence const owners = inverse(input, size);
    auto spare = owners.begin();
    for (Element& image : images) {
        if (image == unmatched) {
            spare = std::find(spare, owners.end(), unmatched);
            image = static_cast<Element>(spare++ - owners.begin());
        }
    }
    return images;
}

}  // namespace

void SeparableObjective::add_distances(Element image, double weight, std::size_t first,
                                       std::span<double> sums) const {
    for (auto target = static_cast<Element>(first); double& sum : sums) {
        double const value = distance_.between_images(image, target++);
        sum += weight * value;
        if (!std::isfinite(value)) {
            throw InputError(fmt::format("the distance between images {} and {} is {}", image,
                                         target - 1, value));
        }
    }
}

// A few targets at a time, so that their distances from all voted images stay in the cache.
void SeparableObjective::fill_matrix(Matrix<double>& costs, Execution const& execution) const {
    constexpr std::size_t width = 32;
    std::vector<Element> voted;
    std::size_t const targets = inputs().targets();
    std::vector<Element> slots(targets + 1, unmatched);  // Shifted by one for `unmatched`.
    for (Element const image : inputs().images().values()) {
        if (slots[image + 1] == unmatched) {
            slots[image + 1] = static_cast<Element>(voted.size());
            voted.push_back(image);
        }
    }
    std::vector<Matrix<double>> tables(thread_count(execution), {voted.size(), width});
    parallel_for((targets + width - 1) / width, execution, [&](std::size_t block, int thread) {
        std::size_t const count = std::min(width, targets - block * width);
        Matrix<double>& table = tables[thread];
        std::ranges::fill(table.values(), 0);
        for (std::size_t slot = 0; slot < voted.size(); ++slot) {
            add_distances(voted[slot], 1, block * width, table.row(slot).first(count));
        }
        for (std::size_t source = 0; source < inputs().sources(); ++source) {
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

CostFunctions SeparableObjective::cost_functions(Execution const& execution) const {
    auto const fill = [this](std::size_t source, std::size_t first, std::span<double> costs) {
        std::ranges::fill(costs, 0);
        for (auto const [answer, votes] : poll_[source]) {
            add_distances(answer, votes, first, costs);
        }
    };
    // The matrix measures from each image once, and a row from each that it has a vote for.
    return {.rows = inputs().sources(),
            .columns = inputs().targets(),
            .fill = fill,
            .fill_matrix = [&](Matrix<double>& costs) { fill_matrix(costs, execution); },
            .rows_like_matrix = inputs().sources() * inputs().targets() / (poll_.size() + 1)};
}

// The best matching is the negative part of a best assignment. Lines that cost nothing make a
// nearly square problem square, as the candidates need.
CostFunctions SeparableObjective::changes(CostFunctions const& plain) const {
    auto const [fewer, more] = std::minmax(plain.rows, plain.columns);
    bool const is_padded =
        plain.window && more >= fewest_rows_for_candidates && 8 * (more - fewer) <= more;
    auto const subtract = [this](std::size_t source, std::span<double> costs) {
        double const staying = cost(source, unmatched);
        std::ranges::for_each(costs, [&](double& each) { each = change(each, staying); });
    };
    // The targets outside of it change the SOD by more than `most`, or not at all.
    auto const window = [this, plain](std::size_t source, double most) {
        return plain.window ? plain.window(source, most + (1 + 0x1p-46) * cost(source, unmatched))
                            : Window{0, plain.columns};
    };
    CostFunctions result = plain;
    result.fill = [=](std::size_t source, std::size_t first, std::span<double> costs) {
        std::ranges::fill(costs, 0);
        Window part = source < plain.rows ? window(source, 0) : Window{};
        part = {std::max(part.first, first), std::min(part.end, first + costs.size())};
        if (part.first < part.end) {
            costs = costs.subspan(part.first - first, part.end - part.first);
            plain.fill(source, part.first, costs);
            subtract(source, costs);
        }
    };
    if (plain.fill_matrix) {
        result.fill_matrix = [=](Matrix<double>& costs) {
            plain.fill_matrix(costs);
            for (std::size_t source = 0; source < plain.rows; ++source) {
                subtract(source, costs.row(source).first(plain.columns));
            }
        };
    }
    result.window = nullptr;
    if (is_padded) {
        result.rows = result.columns = more;
        result.window = [=, all = Window{0, more}](std::size_t source, double most) {
            return source < plain.rows && most < 0 ? window(source, most) : all;
        };
    }
    return result;
}

bool SeparableObjective::is_useful(std::size_t source, Element image) const {
    return image != unmatched && std::cmp_less(image, inputs().targets()) &&
           (!distance_.allows_unmatched ||
            change(cost(source, image), cost(source, unmatched)) < 0);
}

// The optima are the assignments of pairs that cost just their two duals, which leave no line of
// the longer side spare whose dual is negative. A reward above all votes keeps such lines in use.
// The certain pairs take no part.
Correspondence SeparableObjective::most_voted(Assignment const& optimum,
                                              AssignmentAudit const& audit,
                                              Execution const& execution) const {
    Correspondence images = optimum.column_of_row;
    Correspondence const owners = inverse(images, optimum.column_duals.size());
    std::vector<Element> sources;
    std::vector<Element> targets;
    for (Element source = 0; source < std::ssize(images); ++source) {
        sources.resize(sources.size() + (audit.certain[source] ? 0 : 1), source);
    }
    for (Element target = 0; Element const owner : owners) {
        targets.resize(targets.size() + (owner != unmatched && audit.certain[owner] ? 0 : 1),
                       target++);
    }
    Correspondence const places = inverse(targets, owners.size());
    double const reward =
        static_cast<double>(inputs().total_weight()) * static_cast<double>(images.size()) + 1;
    auto const fill = [&](std::size_t row, std::size_t first, std::span<double> costs) {
        Element const source = sources[row];
        auto const tight = audit.tight[source];
        // An `unmatched` place, too, lies outside of the costs.
        auto const place = [&](Element target) { return places[target] - first; };
        std::ranges::fill(costs, forbidden);
        for (auto each = std::ranges::lower_bound(tight, costs.empty() ? 0 : targets[first]);
             each != tight.end() && (places[*each] == unmatched || place(*each) < costs.size());
             ++each) {
            double const dual = images.size() > owners.size()   ? optimum.row_duals[source]
                                : images.size() < owners.size() ? optimum.column_duals[*each]
                                                                : 0;
            if (place(*each) < costs.size()) {
                costs[place(*each)] = dual < -audit.tolerance ? -reward : 0;
            }
        }
        if (std::cmp_greater_equal(source, inputs().sources())) {
            return;
        }
        for (auto const [answer, votes] : poll_[source]) {
            if (answer != unmatched && place(answer) < costs.size() && is_useful(source, answer)) {
                costs[place(answer)] -= votes;
            }
        }
    };
    auto const window = [&](std::size_t row, double /*most*/) {
        auto const tight = audit.tight[sources[row]];
        return Window{static_cast<std::size_t>(std::ranges::lower_bound(targets, tight.front()) -
                                               targets.begin()),
                      static_cast<std::size_t>(std::ranges::upper_bound(targets, tight.back()) -
                                               targets.begin())};
    };
    Correspondence guess;
    for (Element const source : sources) {
        guess.push_back(images[source] == unmatched ? unmatched : places[images[source]]);
    }
    CostRows costs(CostFunctions{sources.size(), targets.size(), fill, window});
    auto const chosen = solve_assignment(costs, {&guess, 1}, execution).column_of_row;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        images[sources[i]] = chosen[i] == no_partner ? unmatched : targets[chosen[i]];
    }
    return images;
}

std::pair<Assignment, AssignmentAudit> SeparableObjective::assign(
    double& seconds, Execution const& execution) const {
    constexpr std::size_t most_guesses = 16;
    Stopwatch const stopwatch;
    Execution const filling = stage_of(execution, 0, 0);
    auto const plain = cost_functions(filling);
    CostRows costs(distance_.allows_unmatched ? changes(plain) : plain);
    std::vector<Correspondence> guesses;
    for (std::size_t i = 0; costs.has_windows() && i < std::min(inputs().size(), most_guesses);
         ++i) {
        guesses.push_back(as_permutation(inputs()[order()[i]], costs.rows()));
    }
    Assignment optimum = solve_assignment(costs, guesses, execution);
    seconds = stopwatch.seconds();
    auto audit = audit_assignment(costs, optimum);
    return {std::move(optimum), std::move(audit)};
}

MedianResult SeparableObjective::exact_median(Execution const& execution) const {
    auto const useful_part = [&](Correspondence images) {
        images.resize(inputs().sources());
        for (std::size_t source = 0; source < images.size(); ++source) {
            images[source] = is_useful(source, images[source]) ? images[source] : unmatched;
        }
        return images;
    };
    MedianResult median;
    auto const [optimum, audit] = assign(median.seconds, stage_of(execution, 0, 0.8));
    median.correspondence = useful_part(optimum.column_of_row);
    median.sod = sod(median.correspondence);
    median.optimal = audit.is_proved;
    if (median.optimal) {
        Stopwatch const tie_break;
        auto voted = useful_part(most_voted(optimum, audit, stage_of(execution, 0.8, 1)));
        // Beside a huge cost, small ones only seem to be tied.
        if (double const own = sod(voted);
            own <= median.sod + tie_tolerance * std::abs(median.sod)) {
            median.correspondence = std::move(voted);
            median.sod = own;
        }
        median.seconds += tie_break.seconds();
        median.lower_bound = median.sod;
    }
    for (std::size_t source = 0; Element const image : median.correspondence) {
        median.certain.push_back(audit.certain[source++] && image != unmatched);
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
