#include "median/methods.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/ensure.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "correspondence/inverse.hpp"
#include "median/distances/hamming_objective.hpp"
#include "median/search/variants.hpp"

namespace epitome::detail {
namespace {

/// The method's share of the progress bar. The rest is for the figures that describe its answer.
constexpr double method_share = 0.9;

struct Variant {
    std::string_view name;
    Evolved (*run)(Objective const&, EvolutionaryOptions const&, Budget&);
};

constexpr std::array variants = {
    Variant{"default", evolve_with_local_search},
    Variant{"paper", evolve_as_in_paper},
};

bool equal_but_for_rounding(double a, double b) {
    bool const whole = a == std::floor(a) && b == std::floor(b);
    return whole ? a == b : std::abs(a - b) <= rounding_tolerance * std::max(a, b);
}

/// Completes the answer of an exact method.
MedianResult with_set_median(MedianResult result, MedianTask const& task) {
    double const sod =
        std::ranges::min(task.objective.input_sods(stage_of(task.execution, method_share, 1)));
    result.set_median_sod = equal_but_for_rounding(sod, result.sod) ? result.sod : sod;
    return result;
}

/// The optimum's SOD, and which of the result's pairs every optimum has.
void bound_exactly(MedianResult& result, MedianResult const& optimum) {
    result.lower_bound = optimum.sod;
    result.certain = optimum.certain;
    for (std::size_t source = 0; source < result.certain.size(); ++source) {
        if (result.correspondence[source] != optimum.correspondence[source]) {
            result.certain[source] = false;
        }
    }
}

/// The time for the bound, after a search of so many seconds.
std::optional<double> time_for_bound(MedianTask const& task, double seconds) {
    constexpr double least_share = 0.25;
    auto const limit = task.options.evolutionary.time_limit;
    return limit ? std::max(*limit - seconds, *limit * least_share) : limit;
}

/// Completes the answer of a method that proves nothing itself.
MedianResult with_lower_bound(Evolved found, double seconds, MedianTask const& task) {
    MedianResult result = {.correspondence = std::move(found.best.images),
                           .sod = found.best.sod,
                           .set_median_sod = found.set_median_sod,
                           .seconds = task.seconds_to_bind + seconds};
    Execution const execution = stage_of(task.execution, method_share, 1);
    if (task.options.with_lower_bound && task.exact_is_quick) {
        auto const optimum = task.objective.exact_median(execution);
        result.lower_bound = optimum.lower_bound;
        if (optimum.optimal) {
            bound_exactly(result, optimum);
        }
    } else if (task.options.with_lower_bound && result.sod > 0) {
        Budget budget(time_for_bound(task, result.seconds), execution);
        result.lower_bound = task.objective.lower_bound(result.correspondence, result.sod, budget);
    }
    result.optimal = equal_but_for_rounding(result.sod, result.lower_bound);
    if (result.optimal) {
        result.lower_bound = result.sod;
    } else if (result.lower_bound > result.sod) {
        ensure(task.bound_may_fail, "no SOD is below the lower bound");
        result.lower_bound = 0;
        result.certain.clear();
    }
    return result;
}

/// Empty if `answer` is a correspondence that the task's distance can measure.
std::string fault_of_answer(CorrespondenceView answer, MedianTask const& task) {
    auto const& inputs = task.objective.inputs();
    if (answer.size() != inputs.sources()) {
        return fmt::format("{} images for {} sources", answer.size(), inputs.sources());
    }
    bool const must_match_all = traits_of_distance(task.options.distance).needs_rankings;
    for (Element const image : answer) {
        if (image < (must_match_all ? 0 : unmatched) ||
            std::cmp_greater_equal(image, inputs.targets())) {
            return fmt::format("the image {}, which is none of the {} targets", image,
                               inputs.targets());
        }
    }
    auto const twin = task.options.ties ? std::nullopt : repeated_image(answer);
    return twin ? fmt::format("the image {} twice", *twin) : "";
}

}  // namespace

void check_evolutionary_options(EvolutionaryOptions const& options) {
    std::ignore = find_by_name(variants, "variant", options.variant);
    if (options.omega < 1 || options.omega > 3) {
        throw InputError(fmt::format("omega must be 1, 2 or 3, not {}", options.omega));
    }
    auto const check_rule = [](char const* name, std::optional<double> value) {
        if (value && !(*value >= 0)) {
            throw InputError(fmt::format("{} must be 0 or more, not {}", name, *value));
        }
    };
    check_rule("the number of iterations", options.iterations);
    check_rule("the SOD threshold", options.sod_threshold);
    check_rule("the minimum gain", options.min_gain);
    check_rule("the time limit", options.time_limit);
}

MedianResult minimise_hamming(MedianTask const& task, std::optional<AssignmentSolver> solver) {
    auto const& inputs = task.objective.inputs();
    auto const min_votes = task.options.min_votes;
    double const solved = min_votes ? method_share / 2 : method_share;
    auto result = verified_hamming_median(
        inputs, {*task.hamming, min_votes, stage_of(task.execution, 0, solved)}, solver);
    if (min_votes) {
        auto const plain =
            task.objective.exact_median(stage_of(task.execution, solved, method_share));
        result.lower_bound = plain.optimal ? plain.sod : 0;
    } else if (result.optimal) {
        result.lower_bound = result.sod;
    }
    report_progress(task.execution, 1);
    return result;
}

MedianResult run_minimisation(MedianTask const& task) {
    if (task.hamming) {
        return minimise_hamming(task, {});
    }
    MedianResult result = task.objective.exact_median(stage_of(task.execution, 0, method_share));
    result.seconds += task.seconds_to_bind;
    return with_set_median(std::move(result), task);
}

MedianResult run_evolutionary(MedianTask const& task) {
    auto const& options = task.options.evolutionary;
    auto const& variant = find_by_name(variants, "variant", options.variant);

    Execution const execution = stage_of(task.execution, 0, method_share);
    auto limit = options.time_limit;
    if (limit) {
        *limit -= task.seconds_to_bind;
    }
    Stopwatch const stopwatch;
    Budget budget(limit, execution);
    Evolved found = variant.run(task.objective, options, budget);
    return with_lower_bound(std::move(found), stopwatch.seconds(), task);
}

MedianResult run_set_median(MedianTask const& task) {
    Stopwatch const stopwatch;
    auto best =
        best_inputs(task.objective, 1, Copies::kept, stage_of(task.execution, 0, method_share));
    double const sod = best.front().sod;
    return with_lower_bound({std::move(best.front()), sod}, stopwatch.seconds(), task);
}

MedianResult run_added_method(MedianTask const& task, std::string const& name,
                              MedianMethod const& method) {
    Stopwatch const stopwatch;
    auto answer = method(task.objective.inputs(), task.options);
    double const seconds = stopwatch.seconds();
    if (task.takes_any_ranks && std::ranges::all_of(answer, [](Element at) { return at >= 0; })) {
        answer = Ranking::from_ranks({answer.begin(), answer.end()}).positions(answer.size());
    }
    if (auto const fault = fault_of_answer(answer, task); !fault.empty()) {
        throw InputError(fmt::format("the method {} returned {}", name, fault));
    }
    double const sod = task.objective.sod(answer);
    double const set_median_sod =
        std::ranges::min(task.objective.input_sods(stage_of(task.execution, 0, method_share)));
    return with_lower_bound({{sod, std::move(answer)}, set_median_sod}, seconds, task);
}

}  // namespace epitome::detail

std::vector<std::string> epitome::evolutionary_variant_names() {
    return names_of(detail::variants);
}
