#include "median/job/median_warnings.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "core/key_sort.hpp"
#include "core/text.hpp"
#include "correspondence/inverse.hpp"
#include "correspondence/orientation.hpp"
#include "median/check_options.hpp"

namespace epitome::detail {
namespace {

void warn_of_idle_options(MedianReport& report, MedianOptions const& options) {
    auto const& problem = report.problem;
    double const total = static_cast<double>(problem.inputs.total_weight()) /
                         static_cast<double>(problem.weight_scale);
    if (options.min_votes && static_cast<double>(*options.min_votes) > total) {
        report.warnings.emplace_back(
            fmt::format("no pair can have {} votes, as the inputs' weights sum to {}",
                        *options.min_votes, total));
    }
    MedianOptions const usual;
    if (options.lambda != usual.lambda && !problem.source_graph) {
        report.warnings.push_back(mention("lambda") +
                                  " has an effect only on the distances graph and structure");
    }
    auto const& search = options.evolutionary;
    if ((asks_for_search(search) || (search.time_limit && report.ranking.empty())) &&
        report.result.method != "evolutionary") {
        report.warnings.push_back("the options of " + mention("method", "evolutionary") +
                                  " have no effect on " + report.result.method);
    }
}

/// For the pairs that some input lost, and for the median's own: the weight of the inputs that had
/// them as they came.
struct Proposers {
    Proposers(NumberedProblem const& problem, MedianResult const& median) : of_kept(median.votes) {
        auto const& images = median.correspondence;
        auto const weights = problem.inputs.weights();
        for (std::size_t k = 0; k < weights.size(); ++k) {
            for (auto const& [source, target] : problem.origins[k].conflicting) {
                if (images[source] == target) {
                    of_kept[source] += weights[k];
                } else {
                    of_rivals.push_back(
                        {key_of_pair(source, target), static_cast<std::uint64_t>(weights[k])});
                }
            }
        }
        std::vector<Keyed> room(of_rivals.size());
        sort_by_key(of_rivals, room);
        std::vector<std::size_t> starts(images.size() + 1);
        // A bit for the last digits of each rival's target spares most pairs the search.
        std::vector<std::uint64_t> sieves(images.size());
        std::size_t distinct = 0;
        for (Keyed const loss : of_rivals) {
            if (distinct > 0 && of_rivals[distinct - 1].key == loss.key) {
                of_rivals[distinct - 1].value += loss.value;
            } else {
                of_rivals[distinct++] = loss;
                ++starts[(loss.key >> 32) + 1];
                sieves[loss.key >> 32] |= std::uint64_t{1} << loss.key % 64;
            }
        }
        of_rivals.resize(distinct);
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::size_t k = 0; k < weights.size(); ++k) {
            for_each_pair_of(problem, k, [&](Element source, Element target) {
                if ((sieves[source] >> (target & 63) & 1) == 0) {
                    return;
                }
                auto const key = key_of_pair(source, target);
                std::span const row(of_rivals.data() + starts[source],
                                    of_rivals.data() + starts[source + 1]);
                if (auto const found = std::ranges::lower_bound(row, key, {}, &Keyed::key);
                    found != row.end() && found->key == key) {
                    found->value += weights[k];
                }
            });
        }
    }

    std::vector<Weight> of_kept;  ///< By source.
    std::vector<Keyed>
        of_rivals;  ///< Sorted. Each key is a `key_of_pair`, and each value a weight.
};

/// Each input is made one-to-one before it votes, so a pair can win although a rival that shares
/// its source or its target was proposed as often.
void warn_of_dropped_rivals(MedianReport& report) {
    auto const& problem = report.problem;
    auto const& result = report.result;
    if (std::ranges::all_of(problem.origins, [](auto& each) { return each.conflicting.empty(); })) {
        return;
    }
    Proposers const proposers(problem, result);
    auto const source_of = inverse(result.correspondence, problem.targets.size());
    std::map<Element, ElementPair> rival_by_source;
    for (auto const [key, weight] : proposers.of_rivals) {
        ElementPair const rival(key >> 32, static_cast<Element>(key));
        for (Element const source : {rival.first, source_of[rival.second]}) {
            if (source != unmatched && std::cmp_greater_equal(weight, proposers.of_kept[source]) &&
                result.correspondence[source] != unmatched) {
                rival_by_source.emplace(source, rival);
            }
        }
    }
    if (rival_by_source.empty()) {
        return;
    }
    auto const spelt = [&](ElementPair pair) {
        return excerpt(problem.sources[pair.first]) + " -> " +
               excerpt(problem.targets[pair.second]);
    };
    auto const [source, rival] = *rival_by_source.begin();
    report.warnings.emplace_back(fmt::format(
        "for {} of the median's pairs, a rival with as many proposers was dropped to make the "
        "inputs one-to-one: "
        "{} is kept, and {} is not. To learn which pairs are true, use consensus, which weighs all "
        "of them",
        rival_by_source.size(), spelt({source, result.correspondence[source]}), spelt(rival)));
}

}  // namespace

void add_median_warnings(MedianReport& report, MedianOptions const& options) {
    auto const& problem = report.problem;
    warn_of_idle_options(report, options);
    if (problem.rankings) {
        return;
    }
    for (auto& warning : warnings_of_inverses(problem, report.result.correspondence)) {
        report.warnings.push_back(std::move(warning));
    }
    if (report.input_count > 1) {
        warn_of_dropped_rivals(report);
    } else if (2 * report.dropped_pairs > report.median.pairs) {
        report.warnings.emplace_back(
            fmt::format("{} is the only input, and {} of its pairs were dropped. If it holds "
                        "several inputs, call the column that tells them apart judge or system",
                        problem.origins[0].name, report.dropped_pairs));
    }
}

}  // namespace epitome::detail
