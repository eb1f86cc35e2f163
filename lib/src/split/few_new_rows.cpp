#include "split/few_new_rows.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "epitome/core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "epitome/split/score.hpp"
#include "split/sizes.hpp"

namespace epitome::detail {
namespace {

/// Each part in turn wins the ties, after the parts whose fixed rows need a tie.
std::vector<std::vector<std::size_t>> roundings_for(SplitTask const& task,
                                                    SplitOptions const& options) {
    constexpr std::size_t most_roundings = 16;
    auto const& shares = options.shares;
    std::size_t const rows = task.points.rows();
    std::vector<double> held(shares.size());
    for (Part const part : options.fixed) {
        if (part != unassigned) {
            ++held[part];
        }
    }
    double const rows_per_share = rows / std::accumulate(shares.begin(), shares.end(), 0.0);
    std::vector<std::size_t> parts(shares.size());
    std::iota(parts.begin(), parts.end(), 0);
    Random(derive_key(task.seed, rows)).shuffle(parts);
    auto const behind = std::ranges::stable_partition(
        parts, [&](std::size_t part) { return held[part] > shares[part] * rows_per_share; });

    std::vector<std::vector<std::size_t>> roundings = {apportion(rows, shares, parts)};
    for (std::size_t turn = 1; turn < std::min(behind.size(), most_roundings); ++turn) {
        std::ranges::rotate(behind, behind.begin() + 1);
        roundings.push_back(apportion(rows, shares, parts));
        if (std::ranges::count(roundings, roundings.back()) > 1) {
            roundings.pop_back();
        }
    }
    std::erase_if(roundings, [](auto const& sizes) { return std::ranges::min(sizes) == 0; });
    if (roundings.empty()) {
        roundings.push_back(part_sizes(rows, shares));
    }
    return roundings;
}

/// The energy is quadratic in the rows, so a long table is judged by its means.
double unevenness(SplitTask const& task, LabelsView labels) {
    constexpr std::size_t most_rows_for_energy = 10'000;
    ScoreOptions const options = {
        .measures = {labels.size() <= most_rows_for_energy ? "energy_ratio" : "mean_gap"},
        .execution = task.execution};
    return score(task.points, labels, options).measurements.front().value;
}

}  // namespace

bool has_few_new_rows(SplitOptions const& options) {
    return !options.fixed.empty() &&
           std::ranges::count(options.fixed, unassigned) <= std::ssize(options.shares);
}

Split place_few_new_rows(SplitTask task, SplitOptions const& options, ConstrainedMethod method,
                         bool compares_evenness) {
    auto const roundings = roundings_for(task, options);
    compares_evenness = compares_evenness && roundings.size() > 1;
    std::optional<std::pair<std::size_t, double>> least_fault;
    Split best;
    for (auto const& sizes : roundings) {
        task.sizes = sizes;
        Problem const problem(task, options);
        auto split = method(problem);
        std::pair const fault(problem.count_misses(split),
                              compares_evenness ? unevenness(task, split.labels) : 0.0);
        if (!least_fault || fault < *least_fault) {
            least_fault = fault;
            best = std::move(split);
        }
    }
    return best;
}

}  // namespace epitome::detail
