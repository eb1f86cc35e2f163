/// The effect of a trial's arms on an outcome, by drawing its allocation again.
///
/// A balanced allocation makes the difference in means more precise than a t-test supposes. The
/// spread of that difference over other allocations by the same design shows how much.
/// randomisation_test.hpp has the test. Time is that of the splits drawn.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "epitome/effect/randomisation_test.hpp"
#include "epitome/split/split.hpp"

namespace epitome {

/// Lets several processes share the draws. The result is that of one process.
struct DrawShare {
    std::size_t index = 0;
    std::size_t count = 1;
    /// Gets this process's numbers, and returns those of all, one process after another. A process
    /// whose result is not needed may return its own.
    std::function<std::vector<double>(std::vector<double>)> gather = {};
};

struct EffectOptions {
    static constexpr std::size_t min_draws = 19;  ///< Fewer could never reject at 5%.
    static constexpr std::size_t max_draws = 1'000'000;

    std::size_t draws = 999;
    DrawShare share = {};
};

struct Effect {
    std::vector<ArmSummary> arms = {};
    std::vector<Contrast> contrasts = {};  ///< Of the second arm, the third, and so on.
    bool is_yes_no = false;
    std::size_t distinct_draws = 0;  ///< The different allocations among the draws.
};

/// `labels` must be what `split(points, design)` gave; `run_effect` checks that too. `outcomes` has
/// a number or NaN for each row. Throws InputError for a design that is no random draw with equal
/// chances, and for one with fixed rows.
[[nodiscard]] Effect effect(Points points, SplitOptions const& design, LabelsView labels,
                            std::span<double const> outcomes, EffectOptions const& options = {});

/// Throws the InputError that `effect` would for this design.
void check_design(SplitOptions const& design);

}  // namespace epitome
