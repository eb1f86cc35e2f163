// The headers and names that docs/reference/library.md and docs/guides/cpp.md showed in
// release 1.1.
#include <epitome/assignment/assignment.hpp>
#include <epitome/core/error.hpp>
#include <epitome/core/execution.hpp>
#include <epitome/core/matrix.hpp>
#include <epitome/core/message.hpp>
#include <epitome/core/random.hpp>
#include <epitome/core/version.hpp>
#include <epitome/jobs/consensus_job.hpp>
#include <epitome/jobs/effect_job.hpp>
#include <epitome/jobs/median_job.hpp>
#include <epitome/jobs/options.hpp>
#include <epitome/jobs/score_job.hpp>
#include <epitome/jobs/split_job.hpp>
#include <epitome/jobs/streamed_split.hpp>
#include <epitome/median/distance.hpp>
#include <epitome/median/generators.hpp>
#include <epitome/median/graph_pairs.hpp>
#include <epitome/median/hamming.hpp>
#include <epitome/median/median.hpp>
#include <epitome/median/minimisation.hpp>
#include <epitome/median/registry.hpp>
#include <epitome/median/separable.hpp>
#include <epitome/ranking/mallows.hpp>
#include <epitome/ranking/ranking.hpp>
#include <epitome/ranking/ranking_median.hpp>
#include <epitome/split/generators.hpp>
#include <epitome/split/registry.hpp>
#include <epitome/split/score.hpp>
#include <epitome/split/split.hpp>
#include <epitome/table/encoding.hpp>
#include <epitome/table/spelling.hpp>
#include <epitome/table/table.hpp>

using epitome::add_distance, epitome::add_median_method;
using epitome::add_measure, epitome::add_split_method;
using epitome::CorrespondenceDistance, epitome::HasSwapChange, epitome::HasWeightedMean;
using epitome::encode, epitome::score, epitome::split;
using epitome::Execution, epitome::MedianOptions, epitome::Message, epitome::Ranking;
using epitome::run_median, epitome::run_score, epitome::run_split;

int main() {
    auto const inputs = epitome::CorrespondenceSet::from_rows({{0, 1}, {0, epitome::unmatched}});
    MedianOptions options{.method = "set-median"};
    options.execution.threads = 1;
    auto const result = epitome::median(inputs, options);
    try {
        options.method = "no-such-method";
        static_cast<void>(epitome::median(inputs, options));
    } catch (epitome::InputError const& error) {
        return !error.message().worded().empty() && result.optimal && result.lower_bound > 0 ? 0
                                                                                             : 1;
    }
    return 1;
}
