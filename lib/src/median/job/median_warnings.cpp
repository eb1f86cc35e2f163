#include "median/job/median_warnings.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "core/text.hpp"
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
                                  " has an effect only on the distance structure");
    }
    auto const& search = options.evolutionary;
    if ((asks_for_search(search) || (search.time_limit && report.ranking.empty())) &&
        report.result.method != "evolutionary") {
        report.warnings.push_back("the options of " + mention("method", "evolutionary") +
                                  " have no effect on " + report.result.method);
    }
}

/// The weight of the inputs that had a pair as they came, for each pair that one of them lost.
class DroppedPairs {
public:
    struct Entry {
        ElementPair pair;
        Weight proposers;
    };

    explicit DroppedPairs(NumberedProblem const& problem) : starts_(problem.sources.size() + 1) {
        auto const weights = problem.inputs.weights();
        std::vector<Entry> losses;
        for (std::size_t k = 0; k < problem.origins.size(); ++k) {
            for (auto const& pair : problem.origins[k].conflicting) {
                losses.push_back({pair, weights[k]});
            }
        }
        std::ranges::sort(losses, {}, &Entry::pair);
        for (auto const& [pair, weight] : losses) {
            if (entries_.empty() || entries_.back().pair != pair) {
                entries_.push_back({pair, 0});
                ++starts_[pair.first + 1];
            }
            entries_.back().proposers += weight;
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::size_t k = 0; k < weights.size(); ++k) {
            for_each_pair_of(problem, k, [&](Element source, Element target) {
                if (auto const place = place_of({source, target})) {
                    entries_[*place].proposers += weights[k];
                }
            });
        }
    }

    [[nodiscard]] std::span<Entry const> entries() const { return entries_; }

    [[nodiscard]] std::optional<std::size_t> place_of(ElementPair pair) const {
        auto const last = entries_.begin() + starts_[pair.first + 1];
        auto const found = std::ranges::lower_bound(entries_.begin() + starts_[pair.first], last,
                                                    pair, {}, &Entry::pair);
        return found != last && found->pair == pair
                   ? std::optional<std::size_t>(found - entries_.begin())
                   : std::nullopt;
    }

private:
    std::vector<Entry> entries_;       ///< Sorted.
    std::vector<std::size_t> starts_;  ///< Of each source's entries, and their end.
};

/// Each input is made one-to-one before it votes, so a pair can win although a rival that shares
/// its source or its target was proposed as often.
void warn_of_dropped_rivals(MedianReport& report) {
    auto const& problem = report.problem;
    auto const& result = report.result;
    if (std::ranges::all_of(problem.origins, [](auto& each) { return each.conflicting.empty(); })) {
        return;
    }
    DroppedPairs const dropped(problem);
    std::vector<Element> source_of(problem.targets.size(), unmatched);
    for (Element source = 0; source < std::ssize(result.correspondence); ++source) {
        if (Element const target = result.correspondence[source]; target != unmatched) {
            source_of[target] = source;
        }
    }
    std::map<Element, ElementPair> rival_by_source;
    for (auto const& [rival, weight] : dropped.entries()) {
        for (Element const source : {rival.first, source_of[rival.second]}) {
            if (source == unmatched) {
                continue;
            }
            ElementPair const kept(source, result.correspondence[source]);
            auto const own = dropped.place_of(kept);
            if (kept.second != unmatched && kept != rival &&
                weight >= (own ? dropped.entries()[*own].proposers : result.votes[source])) {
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
