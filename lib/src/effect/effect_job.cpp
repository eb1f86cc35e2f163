#include "epitome/jobs/effect_job.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "effect/outcomes.hpp"
#include "effect/provenance.hpp"
#include "table/categories.hpp"
#include "table/roles.hpp"

namespace epitome {
namespace {

void check_labels(EffectRequest const& request) {
    if (request.label_names.size() > EffectOptions::max_arms) {
        throw InputError({request.labels_name},
                         fmt::format("a trial has at most {} arms, not {}", EffectOptions::max_arms,
                                     request.label_names.size()));
    }
    auto const is_named = [&](Part label) {
        return label >= 0 && label < std::ssize(request.label_names);
    };
    if (request.labels.size() != request.design.table.rows() ||
        !std::ranges::all_of(request.labels, is_named)) {
        throw InputError(
            {request.labels_name},
            fmt::format("each of the table's {} rows needs a label", request.design.table.rows()));
    }
}

/// Leaves out the columns that a record did not balance, and last of all the outcome.
void keep_to_baseline(EffectRequest& request) {
    auto& selection = request.design.selection;
    if (auto const& record = request.record; record && !request.given.contains("columns")) {
        std::unordered_set<std::string> known(record->columns.begin(), record->columns.end());
        if (record->baseline) {
            std::erase_if(known,
                          [&](auto const& name) { return !record->baseline->contains(name); });
            // The columns that were ignored need not be in the table any more.
            selection.ignore.resize(request.given.contains("ignore") ? selection.ignore.size() : 0);
        }
        for (auto const& name : names_of_columns(headings_of(request.design.table))) {
            if (!known.contains(name)) {
                selection.ignore.push_back(name);
            }
        }
    }
    if (!request.censored.empty()) {
        selection.ignore.push_back(request.censored);
    }
    selection.ignore.push_back(request.outcome);
}

/// Refuses an outcome that steers the allocation, as a group, a stratum or in any other role.
void check_outcome_has_no_role(EffectRequest const& request) {
    auto const headings = headings_of(request.design.table);
    auto const role = detail::roles_of(
        headings, request.design.selection)[find_column(headings, request.outcome)];
    for (auto const& [has_role, option] : {std::pair(role.is_named, "columns"),
                                           {role.is_group, "group"},
                                           {role.is_stratum, "stratify"},
                                           {role.is_id, "id"},
                                           {role.is_apart, "apart"},
                                           {role.is_target, "target"},
                                           {role.is_order, "order"}}) {
        if (has_role) {
            throw InputError(
                fmt::format("the outcome {} cannot also be in ", excerpt(request.outcome)) +
                mention(option) + ": it is measured after the allocation");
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
    return are_numbers && asked.size() == names.size() ? asked : names;
}

/// Few draws are the user's choice. Only repeats show that the design itself has few allocations.
void warn_of_repeated_draws(EffectReport& report) {
    constexpr std::size_t enough_allocations = 100;
    auto const distinct = report.effect.distinct_draws;
    auto const draws = report.effect.draws;
    if (draws > 0 && distinct < enough_allocations && 2 * distinct <= draws) {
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
            "outcomes are missing: {}. Those rows count in no mean. The result holds only if "
            "whether an outcome is missing depends on nothing but {}",
            fmt::join(gaps, ", "),
            report.adjusted_for.empty() ? "chance" : "the arm and the baseline"));
    }
    auto const& contrasts = report.effect.contrasts;
    if (std::ranges::any_of(
            contrasts, [](Contrast const& each) { return std::isinf(each.high - each.low); })) {
        report.warnings.emplace_back(
            "the trial has too few units or different allocations to rule out any effect at 5%, so "
            "the interval has no end");
    }
    if (std::ranges::any_of(contrasts, &Contrast::is_confounded)) {
        report.warnings.push_back(
            "the columns tell two arms apart, so their difference is not adjusted. If one holds "
            "the treatment, leave it out with " +
            mention("ignore"));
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
        {"event", request.event,
         "The value that stands for an event, in the outcome or in censored", "WORD"},
        {"censored", request.censored,
         "Yes where the outcome is only the time at which observation stopped", "COL"},
        {"horizon", request.options.horizon, "The time up to which the mean is taken", "T"},
        {"unadjusted", request.options.is_unadjusted, "The plain difference of means"},
        {"draws", request.options.draws,
         "Other allocations to compare with: by default 999, or none in a large trial", "N",
         EffectOptions::min_draws, EffectOptions::max_draws},
    };
}

EffectReport run_effect(EffectRequest request) {
    if (request.outcome.empty()) {
        throw InputError("name the outcome's column with " + mention("outcome"));
    }
    check_labels(request);
    EffectReport report;
    auto const outcomes = detail::outcomes_of(request, report.warnings);
    keep_to_baseline(request);
    check_outcome_has_no_role(request);

    auto const source = detail::trace_labels(request);
    report.warnings.insert(report.warnings.end(), source.warnings.begin(), source.warnings.end());
    report.arm_names = arm_names(request, source.label_of_part);
    auto const parts = detail::parts_of(request.labels, source.label_of_part);

    Stopwatch const clock;
    auto& plan = *source.plan;
    auto options = request.options;
    options.censored = outcomes.censored;
    options.steps = source.steps;
    options.is_drawn = source.is_drawn;
    options.is_unadjusted |= source.has_later_columns;
    report.effect =
        effect(plan.table.report.encoded.points, plan.options, parts, outcomes.values, options);
    report.seconds = clock.seconds();

    for (auto const& column : plan.table.report.encoded.columns) {
        if (column.features > 0 && !options.is_unadjusted) {
            report.adjusted_for.push_back(column.name);
        }
    }
    if (report.effect.can_be_drawn) {
        report.method = plan.options.method;
        report.seed = source.is_assumed ? std::nullopt : std::optional(plan.options.seed);
        report.steps = source.steps.empty() ? 1 : request.record->steps.size();
    } else {
        report.warnings.emplace_back(
            "the allocation cannot be drawn again, so the p-value and the interval come from least "
            "squares with robust errors");
    }
    if (report.effect.horizon && !options.horizon) {
        report.warnings.push_back(
            fmt::format(
                "the means are taken up to {:g}, as far as every arm was followed. A trial's "
                "plan should fix that time: give it with ",
                *report.effect.horizon) +
            mention("horizon"));
    }
    warn_of_repeated_draws(report);
    add_effect_warnings(report);
    return report;
}

}  // namespace epitome
