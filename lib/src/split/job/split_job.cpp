#include "epitome/jobs/split_job.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "epitome/split/score.hpp"
#include "score/measures/shuffles.hpp"
#include "split/job/part_sums.hpp"
#include "split/job/shares.hpp"
#include "split/job/split_advice.hpp"
#include "split/job/split_plan.hpp"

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

double mean_gap_of(EncodedTable const& table, SplitReport const& report, bool is_standardised,
                   int threads) {
    if (!is_standardised) {
        ScoreOptions const gap_alone{.measures = {"mean_gap"}, .execution = {threads}};
        return score(table.points, report.labels, gap_alone).measurements.front().value;
    }
    detail::PartSums sums(table, report.sizes.size());
    sums.add(table, table.points, report.labels);
    return sums.largest_gap(table, report.sizes);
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
         .help = "How to split. The default is fair, or holdout with a target",
         .placeholder = "NAME",
         .choices = split_method_names()},
        {"keep-duplicates-together", options.keep_duplicates_together,
         "Rows that are equal in the columns used stay in one part"},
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
    if (request.folds > rows) {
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

SplitReport run_split(SplitRequest request) {
    SplitReport report;
    auto& warnings = report.warnings;
    auto const asked = request.options.shares;
    bool const is_standardised = !request.selection.uses_cosine;
    detail::SplitPlan plan(std::move(request), warnings);
    auto& table = plan.table;
    auto const& encoded = table.report.encoded;
    auto const& options = plan.options;
    Stopwatch const clock;
    auto result = split(encoded.points, options);
    report.seconds = clock.seconds();

    std::ranges::replace(
        result.warnings, detail::crowding_warning(options.apart, options.groups, result.labels),
        detail::crowding_warning(options.apart, options.groups, result.labels, plan.apart_names));
    if (!options.groups.empty()) {
        report.groups = detail::Shuffler(result.labels, options.groups).pieces_by_part();
    }
    warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    auto const counted = options.counts_groups
                             ? std::reduce(report.groups.begin(), report.groups.end())
                             : table.report.rows();
    if (auto doubt = detail::shares_warning(asked, counted); !doubt.empty()) {
        warnings.emplace_back(std::move(doubt));
    }
    detail::warn_of_untrained_classes(options, result.labels, plan.stratum_names, warnings);
    report.has_target = !options.targets.empty();
    report.labels = std::move(result.labels);
    report.sizes = std::move(result.sizes);
    report.shares = options.shares;
    report.method = options.method;
    report.rows_kept = options.fixed.size() - std::ranges::count(options.fixed, unassigned);
    report.mean_gap = mean_gap_of(encoded, report, is_standardised, options.execution.threads);
    report.crossing_copies = detail::check_duplicates(table, report.labels, warnings);
    report.table = std::move(table.report);
    return report;
}

}  // namespace epitome
