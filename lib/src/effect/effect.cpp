#include "epitome/effect/effect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/student.hpp"
#include "effect/comparison.hpp"
#include "effect/survival.hpp"
#include "sharing/combine.hpp"
#include "split/job/pair_design.hpp"
#include "split/methods/registry.hpp"

namespace epitome {
namespace {

std::vector<ArmSummary> summaries_of(LabelsView labels, std::span<double const> outcomes) {
    auto const [first, last] = std::ranges::minmax(labels);
    if (first != 0 || last < 1 || std::cmp_greater_equal(last, EffectOptions::max_arms)) {
        throw InputError(
            fmt::format("a trial has 2 to {} arms, counted from 0, not the arms {} to {}",
                        EffectOptions::max_arms, first, last));
    }
    std::vector<ArmSummary> arms(last + 1);
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
        auto& arm = arms[labels[row]];
        ++(std::isnan(outcomes[row]) ? arm.missing : arm.rows);
        arm.mean += std::isnan(outcomes[row]) ? 0 : outcomes[row];
        if (!std::isfinite(2 * arm.mean) || std::isinf(2 * outcomes[row])) {
            throw InputError("an outcome is infinite, or too large to add up");
        }
    }
    for (auto& arm : arms) {
        if (arm.rows < 2) {
            throw InputError(
                fmt::format("part {} has {} outcomes, and a comparison needs two in each",
                            &arm - arms.data(), arm.rows));
        }
        arm.mean /= static_cast<double>(arm.rows);
    }
    return arms;
}

void fit_to_shares(Contrast& contrast, ArmSummary const& control, ArmSummary const& treated) {
    auto const has_few = [](ArmSummary const& arm) {
        constexpr double fewest = 5;
        return std::round(std::min(arm.mean, 1 - arm.mean) * static_cast<double>(arm.rows)) <
               fewest;
    };
    if (has_few(control) || has_few(treated)) {
        auto const ends_of = [](ArmSummary const& arm) {
            return detail::wilson_interval(arm.mean, static_cast<double>(arm.rows),
                                           1.959963984540054);
        };
        auto const [control_low, control_high] = ends_of(control);
        auto const [treated_low, treated_high] = ends_of(treated);
        double const difference = treated.mean - control.mean;
        double const low =
            difference - std::hypot(treated.mean - treated_low, control_high - control.mean);
        double const high =
            difference + std::hypot(treated_high - treated.mean, control.mean - control_low);
        contrast.is_widened = low < contrast.low || high > contrast.high;
        contrast.low = std::min(contrast.low, low);
        contrast.high = std::max(contrast.high, high);
    }
    for (double* const figure : {&contrast.estimate, &contrast.low, &contrast.high}) {
        *figure = std::clamp(*figure, -1.0, 1.0);
    }
}

void correct_by_holm(std::span<Contrast> contrasts) {
    std::vector<std::size_t> order(contrasts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return contrasts[i].p_value; });
    double largest = 0;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        auto& contrast = contrasts[order[rank]];
        largest = std::max(largest, static_cast<double>(order.size() - rank) * contrast.p_value);
        contrast.p_adjusted = std::min(1.0, largest);
    }
}

/// The randomisation test, of whose draws this rank makes its share.
Contrast test_by_draws(detail::PairDesign const& pair, detail::ArmComparison const& comparison,
                       Team const& team, Execution const& execution, Effect& result) {
    std::size_t const first = result.draws * team.rank / team.size;
    std::vector<detail::DrawTally> tallies(result.draws * (team.rank + 1) / team.size - first);
    std::vector<std::uint64_t> prints(tallies.size());
    parallel_for(tallies.size(), execution, [&](std::size_t draw, int /*thread*/) {
        auto const drawn = pair.draw(first + draw);
        tallies[draw] = comparison.tally(drawn);
        prints[draw] = detail::fingerprint_of(drawn);
    });
    detail::join_lists(team, tallies);
    detail::join_lists(team, prints);
    std::ranges::sort(prints);
    result.distinct_draws =
        std::min(result.distinct_draws, prints.size() - std::ranges::unique(prints).size());
    return comparison.by_draws(tallies);
}

}  // namespace

Effect effect(Points points, SplitOptions const& design, LabelsView labels,
              std::span<double const> outcomes, EffectOptions const& options) {
    constexpr std::size_t most_tallies = 20'000'000;
    auto const fits = [&](auto list) { return list.empty() || list.size() == labels.size(); };
    if (labels.empty() || outcomes.size() != labels.size() || points.rows() != labels.size() ||
        !fits(options.censored) || !fits(options.steps) || !fits(design.groups)) {
        throw InputError("the labels, the outcomes and the table must have the same rows");
    }
    Effect result{summaries_of(labels, outcomes)};
    std::vector<double> restricted;
    if (!options.censored.empty() || options.horizon) {
        result.horizon =
            options.horizon ? options.horizon : detail::longest_follow_up(labels, outcomes);
        restricted = detail::restricted_times(labels, outcomes, options.censored, *result.horizon);
        outcomes = restricted;
        result.arms = summaries_of(labels, outcomes);
    } else {
        result.is_yes_no = std::ranges::all_of(
            outcomes, [](double x) { return x == 0 || x == 1 || std::isnan(x); });
    }
    result.can_be_drawn = options.is_drawn && detail::can_draw_again(design, options.steps);
    auto const draws = options.draws.value_or(EffectOptions::usual_draws);
    if (result.can_be_drawn) {
        if (result.arms.size() != design.shares.size()) {
            throw InputError("the labels do not have the design's parts");
        }
        auto const most = std::min(EffectOptions::max_draws, most_tallies / result.arms.size());
        if (draws < EffectOptions::min_draws || draws > most) {
            throw InputError(mention("draws") +
                             fmt::format(" must be from {} to {} for {} arms, not {}",
                                         EffectOptions::min_draws, most, result.arms.size(),
                                         draws));
        }
    }
    auto const adjustment = options.is_unadjusted ? detail::Adjustment::none
                            : result.can_be_drawn ? detail::Adjustment::curved
                                                  : detail::Adjustment::linear;
    auto const contrasts = static_cast<double>(result.arms.size() - 1);
    for (Part arm = 1; arm < std::ssize(result.arms); ++arm) {
        detail::PairDesign const pair(points, design, labels, arm, {}, false);
        detail::ArmComparison const comparison(pair.points(), pair.groups(), pair.arms(),
                                               pair.entries_of(outcomes), adjustment);
        auto const stage = stage_of(design.execution, (arm - 1) / contrasts, arm / contrasts);
        // Only draws can credit the balance that is not adjusted for.
        if (!result.can_be_drawn ||
            (!options.draws && !options.is_unadjusted && !detail::method_of(design).balances &&
             comparison.is_large())) {
            result.contrasts.push_back(comparison.by_student());
        } else {
            result.distinct_draws = result.draws > 0 ? result.distinct_draws : draws;
            result.draws = draws;
            result.contrasts.push_back(
                test_by_draws({points, design, labels, arm, options.steps, true}, comparison,
                              options.team, stage, result));
        }
        if (result.is_yes_no) {
            fit_to_shares(result.contrasts.back(), result.arms.front(), result.arms[arm]);
        }
    }
    correct_by_holm(result.contrasts);
    return result;
}

}  // namespace epitome
