#include "epitome/jobs/effect_job.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "effect/mismatch.hpp"
#include "effect/outcomes.hpp"
#include "table/categories.hpp"

namespace epitome {
namespace {

void check_labels(EffectRequest const& request) {
    auto const is_named = [&](Part label) {
        return label >= 0 && label < std::ssize(request.label_names);
    };
    if (request.labels.size() != request.design.table.rows() ||
        !std::ranges::all_of(request.labels, is_named)) {
        throw InputError(
            {request.labels_name},
            fmt::format("each of the table's {} rows needs a label", request.design.table.rows()));
    }
    if (request.record && request.record->is_extension) {
        Labels const some_fixed = {0};
        check_design({.fixed = some_fixed});
    }
}

/// Leaves out the columns that a record does not know, and last of all the outcome.
void ignore_later_columns(EffectRequest& request) {
    auto const headings = headings_of(request.design.table);
    auto& ignore = request.design.selection.ignore;
    for (std::size_t j = 0; request.record && j < headings.size(); ++j) {
        auto const name = headings[j].name.empty() ? std::to_string(j + 1) : headings[j].name;
        if (std::ranges::count(request.record->columns, name) == 0) {
            ignore.push_back(name);
        }
    }
    ignore.push_back(request.outcome);
}

/// Refuses an outcome that steers the allocation, as a group, a stratum or in any other role.
void check_outcome_has_no_role(EffectRequest const& request) {
    auto const headings = headings_of(request.design.table);
    auto const outcome = find_column(headings, request.outcome);
    auto selection = request.design.selection;
    auto const options = options_of(selection);
    for (auto const& option : options) {
        auto const named = option.default_text();
        if (named.empty() || option.placeholder != "COL" || option.name == "ignore" ||
            option.name == "categorical") {
            continue;
        }
        auto const names =
            std::get<std::vector<std::string>>(find_option(options, "ignore").parse(named));
        if (std::ranges::count(find_listed_columns(headings, names), outcome) > 0) {
            throw InputError(
                fmt::format("the outcome {} cannot also be in ", excerpt(request.outcome)) +
                mention(option.name) + ": it is measured after the allocation");
        }
    }
}

/// Each part's label. Throws InputError if the labels say that the parts have another order.
std::vector<std::string> arm_names(EffectRequest const& request, LabelsView label_of_part) {
    std::vector<std::string> names;
    for (auto const label : label_of_part) {
        names.push_back(request.label_names[label]);
    }
    auto const& asked = request.design.part_names;
    bool const are_asked = std::ranges::is_permutation(names, asked);
    bool const are_numbers = !are_asked && std::ranges::all_of(names, [](auto const& name) {
        return parse_number(name).has_value();
    });
    if ((are_asked && names != asked) || (are_numbers && !std::ranges::is_sorted(label_of_part))) {
        throw InputError(
            {request.labels_name},
            fmt::format("the design gives these parts, but in the order {}. Give the split's own ",
                        fmt::join(names, ", ")) +
                mention("parts") + " and " + mention("seed"));
    }
    return are_numbers && !asked.empty() ? asked : names;
}

/// Few draws are the user's choice. Only repeats show that the design itself has few allocations.
void warn_of_repeated_draws(EffectReport& report, std::size_t draws) {
    constexpr std::size_t enough_allocations = 100;
    auto const distinct = report.effect.distinct_draws;
    if (distinct < enough_allocations && 2 * distinct <= draws) {
        report.warnings.emplace_back(fmt::format(
            "the {} draws gave only {} different allocation{}, so the p-value moves in large steps "
            "and the test has little power. More draws will not help",
            draws, distinct, distinct == 1 ? "" : "s"));
    }
}

void add_effect_warnings(EffectReport& report) {
    std::vector<std::string> gaps;
    std::size_t missing = 0;
    for (std::size_t arm = 0; arm < report.arm_names.size(); ++arm) {
        auto const& summary = report.effect.arms[arm];
        missing += summary.missing;
        gaps.push_back(fmt::format("{} of {} in {}", summary.missing,
                                   summary.missing + summary.rows, excerpt(report.arm_names[arm])));
    }
    if (missing > 0) {
        report.warnings.emplace_back(fmt::format(
            "outcomes are missing: {}. Those rows are allocated in every draw, but count in no "
            "mean. The result holds only if a row's arm has no bearing on whether its outcome is "
            "missing",
            fmt::join(gaps, ", ")));
    }
    auto const& contrasts = report.effect.contrasts;
    if (std::ranges::any_of(
            contrasts, [](Contrast const& each) { return std::isinf(each.high - each.low); })) {
        report.warnings.emplace_back(
            "the design allows too few different allocations to rule out any effect at 5%, so the "
            "interval has no end");
    }
    if (std::ranges::any_of(contrasts, &Contrast::is_widened)) {
        report.warnings.emplace_back(
            "an arm has fewer than 5 of yes or of no, so the interval was widened to hold the one "
            "for unbalanced arms. It may include 0 where the p-value is below 0.05");
    }
}

}  // namespace

Options options_of(EffectRequest& request) {
    return {
        {"outcome", request.outcome, "Numbers, or yes and no. It is never a feature", "COL"},
        {"event", request.event, "Which of the outcome's two values counts as yes", "WORD"},
        {"draws", request.options.draws, "Other allocations to compare with", "N",
         EffectOptions::min_draws, EffectOptions::max_draws},
    };
}

EffectReport run_effect(EffectRequest request) {
    if (request.outcome.empty()) {
        throw InputError("name the outcome's column with " + mention("outcome"));
    }
    auto const& given = request.design;
    if (given.options.shares.empty() && given.folds == 0) {
        throw InputError("give the split's own " + mention("parts") + " or " + mention("folds") +
                         " and its other options, or its " + mention("record"));
    }
    check_labels(request);
    auto const outcomes = detail::outcomes_in(given.table, request.outcome, request.event);
    check_outcome_has_no_role(request);
    ignore_later_columns(request);

    EffectReport report;
    detail::SplitPlan plan(request.design, report.warnings);
    check_design(plan.options);
    auto const& points = plan.table.report.encoded.points;
    auto once = plan.options;
    once.execution.on_progress = {};
    auto const drawn = split(points, once);
    auto const label_of_part = detail::labels_of_parts(drawn.labels, request.labels);
    if (!label_of_part) {
        throw InputError({request.labels_name}, "the design does not give these labels. " +
                                                    detail::explain_mismatch(request, plan, drawn));
    }
    report.arm_names = arm_names(request, *label_of_part);
    report.warnings.insert(report.warnings.end(), drawn.warnings.begin(), drawn.warnings.end());

    Stopwatch const clock;
    report.effect = effect(points, plan.options, drawn.labels, outcomes, request.options);
    report.seconds = clock.seconds();
    report.method = plan.options.method;
    report.table = std::move(plan.table.report);
    warn_of_repeated_draws(report, request.options.draws);
    add_effect_warnings(report);
    return report;
}

}  // namespace epitome
