#include "split/methods/registry.hpp"

#include <numeric>

#include "core/registry.hpp"
#include "epitome/core/random.hpp"
#include "epitome/split/registry.hpp"
#include "split/constraints/many_strata.hpp"
#include "split/methods/added_method.hpp"
#include "split/methods/design/design.hpp"
#include "split/methods/hmp.hpp"
#include "split/methods/holdout/holdout.hpp"
#include "split/methods/lottery/fair.hpp"
#include "split/methods/lottery/groups.hpp"
#include "split/methods/nearly_random.hpp"
#include "split/methods/refined/refined.hpp"
#include "split/methods/rivals/rivals.hpp"

namespace epitome {
namespace detail {
namespace {

Split refined_split(Problem const& problem) {
    return problem.conclude(refined_labels(problem));
}

Split hmp_split(Problem const& problem) {
    return problem.conclude(
        deal_along(problem, hmp_order(problem.units().positions(), problem.task().execution)));
}

std::vector<Unit> shuffled_units(Problem const& problem) {
    std::vector<Unit> order(problem.units().count());
    std::iota(order.begin(), order.end(), 0);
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

Registry<Method>& methods() {
    static Registry<Method> registry(
        "method", {
                      {.name = "fair",
                       .constrained = fair_split,
                       .regions = RegionNeed::near_rows,
                       .has_equal_chances = true,
                       .balances = true,
                       .takes_level_codes = true},
                      {.name = "holdout",
                       .constrained = holdout_split,
                       .regions = RegionNeed::any_rows,
                       .has_equal_chances = true,
                       .takes_level_codes = true,
                       .takes_targets = true},
                      {.name = nearly_random_name,
                       .constrained = nearly_random_split,
                       .regions = RegionNeed::any_rows,
                       .has_equal_chances = true},
                      {.name = "refined",
                       .constrained = refined_split,
                       .balances = true,
                       .takes_level_codes = true},
                      {.name = "hmp", .constrained = hmp_split, .ignores_seed = true},
                      {.name = "random",
                       .constrained = random_split,
                       .regions = RegionNeed::any_rows,
                       .has_equal_chances = true,
                       .takes_level_codes = true},
                      {"kmeans-strata", kmeans_strata_split},
                      {"kmeans-pairs", kmeans_pairs_split, kmeans_pairs_limits},
                      {"accept-reject", accept_reject_split, accept_reject_limits},
                      {"local-search", local_search_split, local_search_limits},
                      {"matching", matching_split, matching_limits},
                  });
    return registry;
}

}  // namespace

Method method_of(SplitOptions const& options) {
    return options.own_method ? Method{.name = options.method,
                                       .added = options.own_method,
                                       .added_takes_constraints = true}
                              : methods().at(options.method);
}

Split run_method(Method const& method, SplitTask const& task, SplitOptions const& options) {
    if (method.added) {
        return run_added_method(method.name, method.added, task, options);
    }
    if (method.constrained != nullptr) {
        return split_by_design({method.constrained, method.balances, method.has_equal_chances},
                               task, options);
    }
    return {method.plain(task), {task.sizes.begin(), task.sizes.end()}, {}};
}

}  // namespace detail

void add_split_method(std::string name, SplitMethod method, bool takes_constraints) {
    detail::methods().add({.name = std::move(name),
                           .added = std::move(method),
                           .added_takes_constraints = takes_constraints});
}

bool has_equal_chances(std::string const& method) {
    return detail::methods().at(method).has_equal_chances;
}

std::vector<std::string> split_method_names() {
    return detail::methods().names();
}

}  // namespace epitome
