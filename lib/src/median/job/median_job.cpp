#include "epitome/jobs/median_job.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <cmath>
#include <set>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "correspondence/accuracy.hpp"
#include "correspondence/numbering.hpp"
#include "epitome/median/registry.hpp"
#include "median/exact/listed.hpp"
#include "median/job/graph_problem.hpp"
#include "median/job/median_warnings.hpp"
#include "median/job/named_median.hpp"
#include "ranking/inversions.hpp"

namespace epitome {
namespace {

/// Refuses side data that the distance would pass over, and names the distances that take it.
void check_side_data(bool is_given, bool DistanceTraits::*is_needed, std::string_view data,
                     std::string const& distance) {
    if (!is_given || traits_of_distance(distance).*is_needed) {
        return;
    }
    std::string takers;
    for (auto const& name : distance_names()) {
        if (traits_of_distance(name).*is_needed) {
            takers += (takers.empty() ? "" : " or ") + name;
        }
    }
    throw InputError(
        fmt::format("{} are for the distance {}, but the distance is {}", data, takers, distance));
}

CorrespondenceReport report_on(CorrespondenceView kept, std::optional<Reference> const& truth,
                               bool is_ranking) {
    CorrespondenceReport report = {kept.size() - std::ranges::count(kept, unmatched)};
    if (truth) {
        report.accuracy = accuracy_of(kept, *truth);
        report.accuracy->kendall_tau =
            is_ranking ? std::optional(detail::kendall_tau(kept, *truth)) : std::nullopt;
    }
    return report;
}

/// Refuses a list whose targets can hardly be partners, as most of its pairs would be dropped or
/// its scores taken for names. Its first pairs tell.
std::optional<Message> doubt_about_pairs(NamedInput const& input) {
    constexpr std::size_t pairs_sampled = 2000;
    constexpr std::size_t fewest_clustered = 4;
    auto const* const pairs = std::get_if<PairList>(&input.content);
    std::size_t const count = pairs == nullptr ? 0 : std::min(pairs->size(), pairs_sampled);
    std::set<std::string_view> sources;
    std::set<std::string_view> targets;
    bool are_numbers = true;
    bool has_fraction = false;
    for (std::size_t i = 0; i < count; ++i) {
        auto const [source, target, confidence] = (*pairs)[i];
        if (confidence != 1 || target.find(':') != target.npos || !sources.insert(source).second) {
            return std::nullopt;
        }
        targets.insert(target);
        auto const number = parse_number(target);
        are_numbers = are_numbers && number && std::isfinite(*number);
        has_fraction = has_fraction || (number && *number != std::floor(*number));
    }

    if (are_numbers && has_fraction) {
        return Message(
            {input.name},
            "the targets have fractions, and so seem to be scores or ranks. Say which with " +
                mention("as", "scores") + " or " + mention("as", "ranks") +
                "; if they are names, give " + mention("distance", "hamming"));
    }
    if (count >= fewest_clustered && 3 * targets.size() <= 2 * count) {
        return Message(
            {input.name},
            fmt::format(
                "{} sources share {} targets, so this seems to be a clustering. A median is "
                "one-to-one, and "
                "does not merge clusterings. If the targets are grades, say how they rank with ",
                count, targets.size()) +
                mention("as"));
    }
    return std::nullopt;
}

std::string usual_distance(MedianRequest const& request) {
    if ((request.problem.source_graph || request.problem.target_graph) && !request.own_distance) {
        return "graph";
    }
    auto const holds_rankings = [](NamedInput const& input) {
        return input.holds_rankings || std::holds_alternative<RankingRows>(input.content);
    };
    bool const are_rankings =
        asks_for_rankings(request.options) ||
        (!request.options.min_votes && std::ranges::any_of(request.problem.inputs, holds_rankings));
    auto const& inputs = request.problem.inputs;
    auto const is_doubtful = [](NamedInput const& input) {
        return doubt_about_pairs(input).has_value();
    };
    if (!are_rankings && !request.own_distance && !inputs.empty() &&
        std::ranges::all_of(inputs, is_doubtful)) {
        throw InputError(*doubt_about_pairs(inputs.front()));
    }
    return are_rankings && !request.own_distance ? RankingOptions().distance
                                                 : MedianOptions().distance;
}

/// An input is scored as it came, with the pairs that were dropped.
CorrespondenceReport report_on_input(NumberedProblem const& problem, std::size_t k,
                                     bool is_ranking) {
    if (problem.rankings) {
        Ranking const& ranking = (*problem.rankings)[k];
        return problem.reference
                   ? report_on(ranking.positions(problem.sources.size()), problem.reference, true)
                   : CorrespondenceReport{ranking.size()};
    }
    auto report = problem.lists.empty()
                      ? report_on(problem.inputs[k], is_ranking ? problem.reference : std::nullopt,
                                  is_ranking)
                      : CorrespondenceReport{problem.lists[k].size()};
    if (problem.reference && !is_ranking) {
        detail::Scorer scorer(*problem.reference);
        detail::for_each_pair_of(problem, k, [&](Element source, Element target) {
            scorer.add({source, target});
        });
        std::ranges::for_each(problem.origins[k].conflicting, [&](auto pair) { scorer.add(pair); });
        report.accuracy = scorer.accuracy();
    }
    return report;
}

}  // namespace

bool asks_for_rankings(MedianOptions const& options) {
    return options.distance.empty() ? options.ties || options.unranked != Unranked::last
                                    : traits_of_distance(options.distance).takes_any_rankings;
}

std::vector<MedianPair> MedianReport::pairs() const {
    std::vector<MedianPair> named;
    for (Element source = 0; source < std::ssize(result.correspondence); ++source) {
        if (Element const target = result.correspondence[source]; target != unmatched) {
            named.push_back({problem.sources[source], problem.targets[target],
                             static_cast<double>(result.votes[source]) /
                                 static_cast<double>(problem.weight_scale),
                             result.certain[source]});
        }
    }
    return named;
}

MedianReport run_median(MedianRequest request) {
    if (request.options.distance.empty()) {
        request.options.distance = usual_distance(request);
    }
    auto const& options = request.options;
    bool const ranks = !request.own_distance && asks_for_rankings(options);
    auto& named = request.problem;
    check_side_data(named.attributes.has_value(), &DistanceTraits::needs_attributes, "attributes",
                    options.distance);
    check_side_data(named.source_graph || named.target_graph, &DistanceTraits::needs_graphs,
                    "graphs", options.distance);

    if (!ranks && !named.less_is_better.empty()) {
        throw InputError(mention("less-is-better") +
                         " is for scores, under a distance of rankings");
    }
    Stopwatch const clock;
    bool const takes_lists = !request.own_distance && detail::takes_listed_inputs(options);
    MedianReport report{
        .problem = ranks ? number_rankings(std::move(named))
                   : traits_of_distance(options.distance).compares_graphs
                       ? detail::number_on_graphs(std::move(named))
                       : detail::number_in_layout(std::move(named), takes_lists,
                                                  stage_of(options.execution, 0, 0)),
        .distance = options.distance};
    report.seconds_to_number = clock.seconds();
    auto const& problem = report.problem;
    report.warnings = problem.warnings;
    if (request.on_numbered) {
        request.on_numbered(problem);
    }

    report.result = request.own_distance ? median_of(problem, *request.own_distance, options)
                                         : median_of(problem, options);
    report.median = report_on(report.result.correspondence, problem.reference, ranks);
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        auto const& origin = problem.origins[k];
        report.inputs.push_back(report_on_input(problem, k, ranks));
        report.input_count += origin.count;
        report.dropped_pairs += origin.dropped();
    }
    for (Element const item : report.result.ranking.order()) {
        report.ranking.push_back({item, static_cast<double>(report.result.margins[item]) /
                                            static_cast<double>(problem.weight_scale)});
    }
    detail::add_median_warnings(report, options);
    return report;
}

}  // namespace epitome
