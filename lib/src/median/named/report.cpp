#include <algorithm>

#include "epitome/median/detail/named_median.hpp"
#include "median/named/orientation.hpp"

namespace epitome::detail {
namespace {

double ratio(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
}

CorrespondenceReport describe(CorrespondenceView kept, std::span<ElementPair const> dropped,
                              std::optional<Reference> const& truth) {
    CorrespondenceReport report{kept.size() - std::ranges::count(kept, unmatched)};
    if (truth) {
        auto const is_kept = [&](ElementPair pair) { return kept[pair.first] == pair.second; };
        auto const is_true = [&](ElementPair pair) {
            return std::ranges::binary_search(truth->pairs, pair);
        };
        std::size_t const hits =
            std::ranges::count_if(truth->pairs, is_kept) + std::ranges::count_if(dropped, is_true);
        auto const proposed = report.pairs + dropped.size();
        report.accuracy = {ratio(hits, proposed), ratio(hits, truth->size),
                           ratio(2 * hits, proposed + truth->size)};
    }
    return report;
}

}  // namespace

MedianReport report_on(NumberedProblem const& problem, CorrespondenceView median) {
    MedianReport report{.median = describe(median, {}, problem.reference),
                        .warnings = warnings_of_inverses(problem, median)};
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        auto const& origin = problem.origins[k];
        report.inputs.push_back(describe(problem.inputs[k], origin.conflicting, problem.reference));
        report.input_count += origin.count;
        report.dropped_pairs += origin.dropped();
    }
    return report;
}

}  // namespace epitome::detail
