#include "epitome/effect/effect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "effect/comparison.hpp"
#include "effect/survival.hpp"
#include "epitome/core/random.hpp"
#include "split/job/pair_design.hpp"

namespace epitome {
namespace {

using detail::DrawTally;

/// One draw for one contrast, as it travels between processes.
struct DrawReport {
    DrawTally tally;
    double fingerprint = 0;  ///< A hash of the labels, which a double holds exactly.
};

using DrawNumbers = std::array<double, sizeof(DrawReport) / sizeof(double)>;

DrawNumbers numbers_of(DrawTally const& tally, LabelsView labels) {
    auto const bits = detail::fingerprint_of(labels) >> (64 - std::numeric_limits<double>::digits);
    return std::bit_cast<DrawNumbers>(DrawReport{tally, static_cast<double>(bits)});
}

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

/// Wilson's 95% interval for a share, as distances below and above it.
std::pair<double, double> wilson_margins(ArmSummary const& arm) {
    constexpr double z = 1.959963984540054;
    auto const rows = static_cast<double>(arm.rows);
    double const centre = (rows * arm.mean + z * z / 2) / (rows + z * z);
    double const half =
        z * std::sqrt(rows * arm.mean * (1 - arm.mean) + z * z / 4) / (rows + z * z);
    return {arm.mean - (centre - half), centre + half - arm.mean};
}

void fit_to_shares(Contrast& contrast, ArmSummary const& control, ArmSummary const& treated) {
    auto const has_few = [](ArmSummary const& arm) {
        constexpr double fewest = 5;
        return std::round(std::min(arm.mean, 1 - arm.mean) * static_cast<double>(arm.rows)) <
               fewest;
    };
    if (has_few(control) || has_few(treated)) {
        auto const [control_below, control_above] = wilson_margins(control);
        auto const [treated_below, treated_above] = wilson_margins(treated);
        double const difference = treated.mean - control.mean;
        double const low = difference - std::hypot(treated_below, control_above);
        double const high = difference + std::hypot(treated_above, control_below);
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

/// Fills in the contrasts of `result`, which has its arms and its number of draws.
void compare_arms(Points points, SplitOptions const& design, LabelsView labels,
                  std::span<double const> outcomes, EffectOptions const& options, Effect& result) {
    auto const adjustment = options.is_unadjusted ? detail::Adjustment::none
                            : result.draws > 0    ? detail::Adjustment::curved
                                                  : detail::Adjustment::linear;
    auto const& share = options.share;
    auto const first = result.draws * share.index / share.count;
    auto const own_draws = result.draws * (share.index + 1) / share.count - first;
    std::size_t const contrasts = result.arms.size() - 1;
    constexpr std::size_t width = DrawNumbers().size();
    std::vector<double> numbers(own_draws * contrasts * width);
    std::vector<detail::ArmComparison> comparisons;
    for (std::size_t i = 0; i < contrasts; ++i) {
        detail::PairDesign const pair(points, design, labels, static_cast<Part>(i + 1),
                                      options.steps, result.draws > 0);
        auto const& comparison = comparisons.emplace_back(pair.points(), pair.groups(), pair.arms(),
                                                          pair.entries_of(outcomes), adjustment);
        auto const stage =
            stage_of(design.execution, static_cast<double>(i) / static_cast<double>(contrasts),
                     static_cast<double>(i + 1) / static_cast<double>(contrasts));
        parallel_for(own_draws, stage, [&](std::size_t draw, int /*thread*/) {
            auto const drawn = pair.draw(first + draw);
            std::ranges::copy(numbers_of(comparison.tally(drawn), drawn),
                              &numbers[(draw * contrasts + i) * width]);
        });
    }
    if (share.gather) {
        numbers = share.gather(std::move(numbers));
    }
    result.distinct_draws = result.draws;
    for (std::size_t i = 0; i < contrasts; ++i) {
        std::vector<DrawTally> tallies;
        std::vector<double> prints;
        for (std::size_t at = i * width; at < numbers.size(); at += contrasts * width) {
            DrawNumbers own;
            std::ranges::copy(std::span(numbers).subspan(at, width), own.begin());
            tallies.push_back(std::bit_cast<DrawReport>(own).tally);
            prints.push_back(std::bit_cast<DrawReport>(own).fingerprint);
        }
        std::ranges::sort(prints);
        result.distinct_draws =
            std::min(result.distinct_draws, prints.size() - std::ranges::unique(prints).size());
        result.contrasts.push_back(result.draws > 0 ? comparisons[i].by_draws(tallies)
                                                    : comparisons[i].by_student());
    }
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
    if (options.is_drawn && detail::can_draw_again(design, options.steps)) {
        if (result.arms.size() != design.shares.size()) {
            throw InputError("the labels do not have the design's parts");
        }
        auto const most = std::min(EffectOptions::max_draws, most_tallies / result.arms.size());
        if (options.draws < EffectOptions::min_draws || options.draws > most) {
            throw InputError(mention("draws") +
                             fmt::format(" must be from {} to {} for {} arms, not {}",
                                         EffectOptions::min_draws, most, result.arms.size(),
                                         options.draws));
        }
        result.draws = options.draws;
    }
    compare_arms(points, design, labels, outcomes, options, result);
    for (std::size_t i = 0; i < result.contrasts.size() && result.is_yes_no; ++i) {
        fit_to_shares(result.contrasts[i], result.arms.front(), result.arms[i + 1]);
    }
    correct_by_holm(result.contrasts);
    return result;
}

}  // namespace epitome
