#include <algorithm>

#include <fmt/format.h>

#include "epitome/median/detail/named_median.hpp"
#include "median/named/orientation.hpp"

namespace epitome::detail {
namespace {

double ratio(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
}

std::size_t pairs_in(CorrespondenceView correspondence) {
    return correspondence.size() - std::ranges::count(correspondence, unmatched);
}

CorrespondenceReport describe(CorrespondenceView kept, std::span<ElementPair const> dropped,
                              std::optional<Reference> const& truth) {
    return {pairs_in(kept),
            truth ? std::optional(accuracy_of(kept, *truth, dropped)) : std::nullopt};
}

}  // namespace

Accuracy accuracy_of(CorrespondenceView kept, Reference const& truth,
                     std::span<ElementPair const> dropped) {
    auto const is_kept = [&](ElementPair pair) { return kept[pair.first] == pair.second; };
    auto const is_true = [&](ElementPair pair) {
        return std::ranges::binary_search(truth.pairs, pair);
    };
    std::size_t const hits =
        std::ranges::count_if(truth.pairs, is_kept) + std::ranges::count_if(dropped, is_true);
    auto const proposed = pairs_in(kept) + dropped.size();
    return {ratio(hits, proposed), ratio(hits, truth.size), ratio(2 * hits, proposed + truth.size)};
}

MedianReport report_on(NumberedProblem const& problem, CorrespondenceView median) {
    MedianReport report{.median = describe(median, {}, problem.reference),
                        .warnings = warnings_of_inverses(problem, median)};
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        auto const& origin = problem.origins[k];
        report.inputs.push_back(describe(problem.inputs[k], origin.conflicting, problem.reference));
        report.input_count += origin.count;
        report.dropped_pairs += origin.dropped();
    }
    if (report.input_count == 1 && 2 * report.dropped_pairs > report.median.pairs) {
        report.warnings.push_back(
            fmt::format("{} is the only input, and {} of its pairs were dropped. If it holds "
                        "several inputs, call the column that tells them apart judge or system",
                        problem.origins[0].name, report.dropped_pairs));
    }
    return report;
}

}  // namespace epitome::detail
