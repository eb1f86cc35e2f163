#include "epitome/split/split.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/registry.hpp"
#include "epitome/core/random.hpp"
#include "geometry/point_checks.hpp"
#include "split/constraints/many_strata.hpp"
#include "split/constraints/method.hpp"
#include "split/constraints/problem.hpp"
#include "split/methods/added_method.hpp"
#include "split/methods/design/apart.hpp"
#include "split/methods/design/design.hpp"
#include "split/methods/hmp.hpp"
#include "split/methods/holdout/holdout.hpp"
#include "split/methods/lottery/fair.hpp"
#include "split/methods/lottery/groups.hpp"
#include "split/methods/refined/refined.hpp"
#include "split/methods/rivals/rivals.hpp"
#include "split/regions/regional_split.hpp"

namespace epitome {
namespace {

using namespace detail;

std::vector<Unit> all_units(Problem const& problem) {
    std::vector<Unit> units(problem.units().count());
    std::iota(units.begin(), units.end(), 0);
    return units;
}

Split refined_split(Problem const& problem) {
    return problem.conclude(refined_labels(problem));
}

Split hmp_split(Problem const& problem) {
    auto const& task = problem.task();
    auto const order =
        problem.units().are_rows()
            ? hmp_order(task.points, task.execution)
            : hmp_order(problem.units().positions(all_units(problem)), task.execution);
    return problem.conclude(deal_along(problem, order));
}

std::vector<Unit> shuffled_units(Problem const& problem) {
    auto order = all_units(problem);
    Random(problem.task().seed).shuffle(order);
    return order;
}

/// Dealing groups to exact sizes would favour some of them, so they go through the lottery.
Split random_split(Problem const& problem) {
    auto const deal = [](Problem const& any) { return any.deal(shuffled_units(any)); };
    if (problem.units().are_rows() || problem.has_fixed_rows()) {
        return problem.conclude(deal(problem));
    }
    return draw_groups(problem, deal, [](Problem const& any) {
        return draw_groups_in_runs(any, shuffled_units(any), [](auto rows, PaddedMatrix& out) {
            out.set_to_zeros(rows.size(), 1);
        });
    });
}

/// One of the three functions is set.
struct Method {
    std::string name;
    PlainMethod plain = nullptr;
    MethodLimits limits = {};
    ConstrainedMethod constrained = nullptr;
    bool has_equal_chances = false;
    SplitMethod added = {};
    bool added_takes_constraints = false;
};

Registry<Method>& methods() {
    static Registry<Method> registry(
        "method", {
                      {.name = "fair", .constrained = fair_split, .has_equal_chances = true},
                      {.name = "holdout", .constrained = holdout_split, .has_equal_chances = true},
                      {.name = "refined", .constrained = refined_split},
                      {.name = "hmp", .constrained = hmp_split},
                      {.name = "random", .constrained = random_split, .has_equal_chances = true},
                      {"kmeans-strata", kmeans_strata_split},
                      {"kmeans-pairs", kmeans_pairs_split, kmeans_pairs_limits},
                      {"accept-reject", accept_reject_split, accept_reject_limits},
                      {"local-search", local_search_split, local_search_limits},
                      {"matching", matching_split, matching_limits},
                  });
    return registry;
}

Method method_of(SplitOptions const& options) {
    return options.own_method ? Method{.name = options.method,
                                       .added = options.own_method,
                                       .added_takes_constraints = true}
                              : methods().at(options.method);
}

void check_codes(std::string_view name, std::span<std::int32_t const> codes, std::size_t rows,
                 std::int64_t least, std::int64_t most) {
    if (!codes.empty() && codes.size() != rows) {
        throw InputError(fmt::format("{} has {} entries for {} rows", name, codes.size(), rows));
    }
    auto const stray =
        std::ranges::find_if(codes, [&](auto code) { return code < least || code > most; });
    if (stray != codes.end()) {
        throw InputError(fmt::format("{} holds {} for row {}, which is not from {} to {}", name,
                                     *stray, stray - codes.begin(), least, most));
    }
}

void check_options(std::size_t rows, SplitOptions const& options) {
    constexpr auto max_code = std::numeric_limits<std::int32_t>::max();
    if (options.effort < SplitOptions::min_effort || options.effort > SplitOptions::max_effort) {
        throw InputError(fmt::format("the effort must be from {} to {}, not {}",
                                     SplitOptions::min_effort, SplitOptions::max_effort,
                                     options.effort));
    }
    if (options.slack < 0 || options.slack > SplitOptions::max_slack) {
        throw InputError(fmt::format("the slack must be from 0 to {}, not {}",
                                     SplitOptions::max_slack, options.slack));
    }
    check_codes("the list of rows to keep apart", options.apart, rows, 0, max_code);
    check_codes("the list of groups", options.groups, rows, 0, max_code);
    check_codes("the list of strata", options.strata, rows, 0, max_code);
    check_codes("the list of fixed parts", options.fixed, rows, unassigned,
                std::ssize(options.shares) - 1);
    for (Target const& target : options.targets) {
        if (target.values.size() != rows ||
            !std::ranges::all_of(target.values, [](double x) { return std::isfinite(x); })) {
            throw InputError(
                fmt::format("a target must have a finite value for each of the {} rows", rows));
        }
    }
    if (options.tags.columns() > 0 && options.tags.rows() != rows) {
        throw InputError(
            fmt::format("there are tags for {} rows, not {}", options.tags.rows(), rows));
    }
    constexpr std::size_t max_tags_times_parts = 1'000'000;
    if (options.tags.columns() * options.shares.size() > max_tags_times_parts) {
        throw InputError(
            fmt::format("{} tags in {} parts are too many: their product may be at most {}",
                        options.tags.columns(), options.shares.size(), max_tags_times_parts));
    }
}

bool has_constraints(SplitOptions const& options) {
    return !options.groups.empty() || !options.strata.empty() || !options.fixed.empty() ||
           !options.apart.empty() || options.keep_duplicates_together || options.tags.columns() > 0;
}

Split run(Method const& method, SplitTask const& task, SplitOptions const& options) {
    if (method.added) {
        return run_added_method(method.name, method.added, task, options);
    }
    if (method.constrained != nullptr) {
        bool const balances =
            method.constrained == fair_split || method.constrained == refined_split;
        return split_by_design({method.constrained, balances, method.has_equal_chances}, task,
                               options);
    }
    return {method.plain(task), {task.sizes.begin(), task.sizes.end()}, {}};
}

}  // namespace

void check_split(std::size_t rows, SplitOptions const& options) {
    auto const method = method_of(options);
    check_limits(method.name, method.limits, part_sizes(rows, options.shares));
    check_options(rows, options);
    if (method.constrained == nullptr && !method.added_takes_constraints &&
        has_constraints(options)) {
        throw InputError(
            fmt::format("the method {} cannot keep to groups, strata, duplicates, fixed rows or "
                        "rows apart; use refined, "
                        "fair, holdout, hmp or random",
                        method.name));
    }
    check_constraints(options);
    check_design_options(options);
}

Split split(Points points, SplitOptions const& options) {
    check_split(points.rows(), options);
    check_points(points);
    for (auto const [column, weight] : options.level_columns) {
        if (column >= points.columns() || !std::isfinite(weight)) {
            throw InputError("a column of levels must be one of the points', with a finite weight");
        }
    }
    auto const method = method_of(options);
    auto const sizes = part_sizes(points.rows(), options.shares);
    // Stages report their own shares, and some only show that they are alive.
    double done = 0;
    Execution execution = {thread_count(options.execution)};
    if (options.execution.on_progress) {
        execution.on_progress = [&](double share) {
            done = std::max(done, share);
            options.execution.on_progress(done);
        };
    }
    auto watched = options;
    watched.execution = execution;
    auto in_regions = split_in_regions(points, watched);
    auto result =
        in_regions
            ? std::move(*in_regions)
            : run(method,
                  {points, sizes, options.seed, options.effort, execution, options.level_columns},
                  options);
    if (auto warning = crowding_warning(options.apart, options.groups, result.labels);
        !warning.empty()) {
        result.warnings.push_back(std::move(warning));
    }
    report_progress(execution, 1);
    return result;
}

void add_split_method(std::string name, SplitMethod method, bool takes_constraints) {
    methods().add({.name = std::move(name),
                   .added = std::move(method),
                   .added_takes_constraints = takes_constraints});
}

bool has_equal_chances(std::string const& method) {
    return methods().at(method).has_equal_chances;
}

std::vector<std::string> split_method_names() {
    return methods().names();
}

}  // namespace epitome
