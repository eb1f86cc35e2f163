#include "split/methods/design/design.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "epitome/core/random.hpp"
#include "split/constraints/slots.hpp"
#include "split/constraints/tags.hpp"
#include "split/methods/design/enrolment.hpp"
#include "split/methods/design/group_table.hpp"
#include "split/methods/design/rebalancing.hpp"
#include "split/methods/design/separation.hpp"

namespace epitome::detail {
namespace {

Split run_with_some_new_rows_drawn(ConstrainedMethod method, Problem const& problem) {
    auto const fixed = fixed_and_drawn(problem);
    auto options = problem.options();
    options.fixed = fixed;
    Problem const restricted(problem.task(), options);
    return problem.conclude(labels_of_units(problem.units(), method(restricted).labels));
}

Split keep_apart(DesignMethod const& method, Problem const& problem, ApartSets const& sets,
                 LabelsView start) {
    Allocation allocation(problem, labels_of_units(problem.units(), start), sets);
    separate(allocation);
    bool const owes_equal_chances = method.draws_lots && !problem.has_fixed_rows();
    // The search would give a small part the typical rows, and only equal parts are drawn again.
    if (method.balances && (!owes_equal_chances || problem.has_equal_shares())) {
        rebalance(allocation);
    }
    auto labels = allocation.labels();
    if (owes_equal_chances) {
        Random random(derive_key(problem.task().seed, "parts"));
        exchange_equal_parts(problem, random, labels);
    }
    auto split = problem.conclude(std::move(labels));
    if (owes_equal_chances && !problem.has_equal_shares()) {
        split.warnings.emplace_back(
            "rows that are kept apart cannot have the same chance of each part as the others; "
            "equal parts would give that");
    }
    return split;
}

Split split_rows(DesignMethod const& method, SplitTask const& task, SplitOptions const& options,
                 ApartSets const& sets) {
    Problem const problem(task, options);
    if (has_few_new_rows(options)) {
        return enrol(problem, sets, method.balances);
    }
    auto split = method.balances && problem.has_fixed_rows()
                     ? run_with_some_new_rows_drawn(method.run, problem)
                     : method.run(problem);
    spread_tags(problem, split);
    return sets.empty() ? split : keep_apart(method, problem, sets, split.labels);
}

}  // namespace

void check_design_options(SplitOptions const& options) {
    if (options.counts_groups && options.groups.empty()) {
        throw InputError(mention("count", "groups") + " needs " + mention("group") +
                         ", which says what the groups are");
    }
    if (options.tags.columns() > 0 && (options.counts_groups || !options.apart.empty())) {
        throw InputError("strata of several tags cannot be combined with " + mention("apart") +
                         " or " + mention("count", "groups"));
    }
}

Split split_by_design(DesignMethod const& method, SplitTask const& task,
                      SplitOptions const& options) {
    auto sets = apart_sets(options.apart);
    if (!options.counts_groups) {
        return split_rows(method, task, options, sets);
    }
    GroupTable const groups(task, options);
    return groups.of_rows(
        split_rows(method, groups.task(), groups.options(), groups.of_groups(std::move(sets))));
}

}  // namespace epitome::detail
