/// The effect of each arm of a trial against the first, adjusted for the baseline columns.
///
/// Where the design is a random draw, the test is Fisher's: it compares the trial with other
/// allocations of the two arms' rows by the same design, which also credits the balance that the
/// design gave. The interval holds the effects that this test does not reject. Otherwise both come
/// from least squares with robust errors. No comparison uses another arm's outcomes.
/// docs/reference/effect.md has the method and its assumptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "epitome/core/streaming.hpp"
#include "epitome/split/split.hpp"

namespace epitome {

struct EffectOptions {
    static constexpr std::size_t min_draws = 19;  ///< Fewer could never reject at 5%.
    static constexpr std::size_t usual_draws = 999;
    static constexpr std::size_t max_draws = 1'000'000;
    static constexpr std::size_t max_arms = 100;

    /// By default `usual_draws`, or none where they could only find Student's distribution again.
    std::optional<std::size_t> draws = {};
    Team team = {};  ///< Its ranks share the draws, and each gets the result of one process.
    bool is_unadjusted = false;  ///< Gives the plain difference of means.
    /// Empty, or for each row 1 if its outcome is only the time at which observation stopped, and
    /// otherwise 0. With these or a horizon, the mean is the restricted mean survival time.
    std::span<double const> censored = {};
    /// By default, the longest time that every arm was followed for.
    std::optional<double> horizon = {};
    /// Empty, or for each row the step at which it enrolled, from 0.
    std::span<std::int32_t const> steps = {};
    /// Whether the labels are a draw of the design. If not, only its groups count.
    bool is_drawn = true;
};

struct ArmSummary {
    std::size_t rows = 0;     ///< With an outcome.
    std::size_t missing = 0;  ///< Without one.
    double mean = 0;          ///< Not adjusted.
};

/// One arm less the first.
struct Contrast {
    double estimate = 0;
    double p_value = 1;  ///< Two-sided, for no effect.
    /// The 95% interval. An end is infinite if the allocations are too few or too alike to reject.
    double low = 0;
    double high = 0;
    double p_adjusted = 1;  ///< Corrected for the number of contrasts, by Holm's method.
    /// Whether a yes/no outcome was so rare or so common that the interval had to be widened to
    /// hold Newcombe's hybrid score interval. One shift for every row is a poor model of such an
    /// outcome.
    bool is_widened = false;
    /// Whether the columns tell the two arms apart, so that nothing could be adjusted.
    bool is_confounded = false;
};

struct Effect {
    std::vector<ArmSummary> arms = {};
    std::vector<Contrast> contrasts = {};  ///< Of the second arm, the third, and so on.
    bool is_yes_no = false;
    bool can_be_drawn = false;
    std::optional<double> horizon = {};  ///< For times to an event.
    std::size_t draws = 0;               ///< 0 if no comparison drew the design again.
    std::size_t distinct_draws = 0;      ///< The fewest different allocations in any comparison.
};

/// `labels` must be what `split(points, design)` gave; `run_effect` checks that too. `outcomes` has
/// a number or NaN for each row. Throws InputError unless each arm has two outcomes.
[[nodiscard]] Effect effect(Points points, SplitOptions const& design, LabelsView labels,
                            std::span<double const> outcomes, EffectOptions const& options = {});

}  // namespace epitome
