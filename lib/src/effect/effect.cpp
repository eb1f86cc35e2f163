#include "epitome/effect/effect.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "epitome/split/registry.hpp"

namespace epitome {
namespace {

/// A hash of the labels that a double holds exactly, so that it can travel with their tally.
double fingerprint_of(LabelsView labels) {
    std::uint64_t key = 0;
    for (Part const label : labels) {
        key = derive_key(key, static_cast<std::uint64_t>(label));
    }
    return static_cast<double>(key >> (64 - std::numeric_limits<double>::digits));
}

/// Removes the fingerprint that follows each tally, and counts the different ones.
std::size_t take_fingerprints(std::vector<double>& tallies, std::size_t width) {
    std::vector<double> prints(tallies.size() / (width + 1));
    for (std::size_t draw = 0; draw < prints.size(); ++draw) {
        prints[draw] = tallies[draw * (width + 1) + width];
        for (std::size_t i = 0; i < width; ++i) {
            tallies[draw * width + i] = tallies[draw * (width + 1) + i];
        }
    }
    tallies.resize(prints.size() * width);
    std::ranges::sort(prints);
    return prints.size() - std::ranges::unique(prints).size();
}

}  // namespace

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
    std::vector<double> tallies(own_draws * (width + 1));
    parallel_for(own_draws, design.execution, [&](std::size_t draw, int /*thread*/) {
        auto again = design;
        again.seed = derive_key(key, first + draw);
        again.execution = {.threads = 1};
        auto const drawn = split(points, again).labels;
        auto const own = std::span(tallies).subspan(draw * (width + 1), width + 1);
        test.tally(drawn, own.first(width));
        own.back() = fingerprint_of(drawn);
    });
    if (share.gather) {
        tallies = share.gather(std::move(tallies));
    }

    Effect result{test.arms(), {}, test.is_yes_no(), take_fingerprints(tallies, width)};
    for (Part arm = 1; arm < std::ssize(result.arms); ++arm) {
        result.contrasts.push_back(
            test.contrast(arm, {tallies.data(), tallies.size() / width, width}));
    }
    return result;
}

}  // namespace epitome
