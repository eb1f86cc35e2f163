#include "epitome/effect/effect.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "epitome/split/registry.hpp"

namespace epitome {

void check_design(SplitOptions const& design) {
    if (design.own_method || !has_equal_chances(design.method)) {
        throw InputError(
            fmt::format("the method {} does not give every row the same chance of each part, so no "
                        "randomisation test of its labels is valid. Allocate a trial with ",
                        design.method) +
            mention("method", "fair"));
    }
    if (!design.fixed.empty()) {
        throw InputError(
            "an allocation that was extended cannot be drawn again in one step. Analyse it by a "
            "regression on the columns that were balanced");
    }
}

Effect effect(Points points, SplitOptions const& design, LabelsView labels,
              std::span<double const> outcomes, EffectOptions const& options) {
    constexpr std::size_t most_tallied = 250'000'000;
    check_design(design);
    RandomisationTest const test(outcomes, labels);
    if (labels.size() != points.rows() || test.arms().size() != design.shares.size()) {
        throw InputError("the labels do not have the design's rows and parts");
    }
    auto const width = test.tally_size();
    auto const most_draws = std::min(EffectOptions::max_draws, most_tallied / width);
    if (options.draws < EffectOptions::min_draws || options.draws > most_draws) {
        throw InputError(mention("draws") +
                         fmt::format(" must be from {} to {} for {} arms, not {}",
                                     EffectOptions::min_draws, most_draws, test.arms().size(),
                                     options.draws));
    }

    auto const& share = options.share;
    auto const first = options.draws * share.index / share.count;
    auto const own_draws = options.draws * (share.index + 1) / share.count - first;
    auto const key = derive_key(design.seed, "effect");
    std::vector<double> tallies(own_draws * width);
    parallel_for(own_draws, design.execution, [&](std::size_t draw, int /*thread*/) {
        auto again = design;
        again.seed = derive_key(key, first + draw);
        again.execution = {.threads = 1};
        test.tally(split(points, again).labels, std::span(tallies).subspan(draw * width, width));
    });
    if (share.gather) {
        tallies = share.gather(std::move(tallies));
    }

    Effect result{test.arms(), {}, test.is_yes_no()};
    for (Part arm = 1; arm < std::ssize(result.arms); ++arm) {
        result.contrasts.push_back(
            test.contrast(arm, {tallies.data(), tallies.size() / width, width}));
    }
    return result;
}

}  // namespace epitome
