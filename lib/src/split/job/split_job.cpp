#include "epitome/jobs/split_job.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "split/job/shares.hpp"

namespace epitome {
namespace {

/// The fixed parts of what the shares count. A group's is that of its last fixed row.
Labels counted_parts(SplitOptions const& options) {
    if (!options.counts_groups || options.groups.size() != options.fixed.size()) {
        return {options.fixed.begin(), options.fixed.end()};
    }
    std::map<std::int32_t, Part> by_group;
    for (std::size_t row = 0; row < options.fixed.size(); ++row) {
        auto& part = by_group.try_emplace(options.groups[row], unassigned).first->second;
        part = options.fixed[row] == unassigned ? part : options.fixed[row];
    }
    Labels parts;
    for (auto const& [group, part] : by_group) {
        parts.push_back(part);
    }
    return parts;
}

}  // namespace

Options options_of(SplitRequest& request) {
    auto& options = request.options;
    return {
        {.name = "parts",
         .field = options.shares,
         .help = "Shares in any unit, such as 80,20 or row counts, or with names: train=80,test=20",
         .placeholder = "SHARE",
         .takes_shares = true,
         .item_names = &request.part_names},
        {.name = "folds",
         .field = request.folds,
         .help = "Equal parts",
         .placeholder = "N",
         .least = 2,
         .most = std::numeric_limits<Part>::max(),
         .excludes = "parts"},
        {.name = "count",
         .field = OptionField::taking<std::string>(
             [&](auto const& word) { options.counts_groups = word == "groups"; }, "rows"),
         .help = "What the shares count",
         .placeholder = "WORD",
         .choices = {"rows", "groups"}},
        {.name = "method",
         .field = options.method,
         .help = "How to split. The default is holdout, and the most even parts are those of fair",
         .placeholder = "NAME",
         .choices = split_method_names()},
        copies_option(options.frees_copies),
        {"keep-duplicates-together", options.keep_duplicates_together,
         "All equal rows stay in one part, also those that repeat because the values are few"},
        {"gap", options.gap,
         "With an order, rows this near the next part get none; in the column's unit, or days",
         "X"},
        {.name = "slack",
         .field = options.slack,
         .help = "Rows by which a part may further miss its share while a split is extended row by "
                 "row. More makes the next part harder to guess",
         .placeholder = "N",
         .most = SplitOptions::max_slack},
        {.name = "effort",
         .field = options.effort,
         .help = "From 1 (fastest) to 9 (most even)",
         .placeholder = "N",
         .least = SplitOptions::min_effort,
         .most = SplitOptions::max_effort,
         .methods = {"fair", "holdout", "refined", "accept-reject", "local-search"}},
        {.name = "seed",
         .field = options.seed,
         .help = "Gives another split, equally good. The word random draws a seed",
         .placeholder = "N",
         .takes_random = true},
    };
}

std::vector<double> shares_of(SplitRequest const& request, std::size_t rows) {
    auto const& options = request.options;
    bool const has_folds = request.folds > 0;
    if (has_folds ? !options.shares.empty() : options.shares.empty() && options.fixed.empty()) {
        throw InputError("say how to split: give either " + mention("parts", "80,20") + " or " +
                         mention("folds", "5") + ", for example");
    }
    if (options.counts_groups && options.groups.empty() && !has_folds && options.shares.empty()) {
        throw InputError("to extend a split of groups, give its " + mention("parts"));
    }
    if (request.folds > (options.is_allocation ? std::max<std::size_t>(rows, 100) : rows)) {
        throw InputError(fmt::format("cannot make {} folds of {} rows", request.folds, rows));
    }
    auto shares = has_folds ? std::vector<double>(request.folds, 1) : options.shares;
    try {
        return options.fixed.empty() ? shares
                                     : detail::shares_for_extension(counted_parts(options), shares);
    } catch (InputError const& error) {
        throw InputError({request.fixed_name}, error.message());
    }
}

}  // namespace epitome
