#include "median/job/named_median.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "correspondence/side_data.hpp"
#include "epitome/median/registry.hpp"
#include "median/check_options.hpp"
#include "median/exact/listed.hpp"
#include "ranking/groups.hpp"

namespace epitome {

using namespace detail;

namespace {

/// The targets that all inputs rank the sources on, rising.
Correspondence positions_of_rankings(NumberedProblem const& problem, std::string const& distance) {
    Correspondence first;
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        Correspondence own(problem.inputs[k].begin(), problem.inputs[k].end());
        std::ranges::sort(own);
        first = k == 0 ? own : first;
        if (own != first || std::ranges::count(own, unmatched) > 0 ||
            !problem.origins[k].conflicting.empty() || !problem.targets.are_numbers()) {
            throw InputError(
                {problem.origins[k].name},
                fmt::format("the distance {} needs rankings, but this input does not give each "
                            "source a position of its own, on the numbers that the others use. For "
                            "ties or unranked items, give ",
                            distance) +
                    mention("as", "ranks"));
        }
    }
    return first;
}

/// Of correspondences whose targets are positions.
MedianResult median_of_positions(NumberedProblem const& problem, MedianOptions options) {
    auto const lost_pairs = [](InputOrigin const& origin) { return !origin.conflicting.empty(); };
    if (problem.inputs.all_permutations() && problem.targets.are_counted() &&
        std::ranges::none_of(problem.origins, lost_pairs)) {
        return median(problem.inputs, options);
    }
    auto const positions = positions_of_rankings(problem, options.distance);
    std::vector<std::string> names;
    std::vector<double> values;
    for (Element const position : positions) {
        names.push_back(problem.targets[position]);
        values.push_back(problem.targets.value(position));
    }
    auto const inputs = with_targets(problem, ElementNames(names));
    auto const is_gap = [](double before, double after) { return after - before != 1; };
    bool const is_uneven = traits_of_distance(options.distance).measures_positions &&
                           std::ranges::adjacent_find(values, is_gap) != values.end();
    if (is_uneven) {
        // The footrule between uneven positions is the distance between one attribute.
        check_median_options(options, inputs.sources(), inputs.targets(), true);
        options.distance = "attribute";
        options.attributes = {values.data(), values.size(), 1};
        options.unranked = Unranked::last;
    }
    auto result = median(inputs, options);
    if (is_uneven) {
        result.ranking = ranking_at(result.correspondence);
        result.margins = ranking_margins(rankings_in(inputs), result.ranking);
    }
    for (Element& image : result.correspondence) {
        image = positions[image];
    }
    return result;
}

void scale_to_whole_weights(MedianOptions& options, Weight scale) {
    if (options.min_votes && *options.min_votes > 0) {
        // No pair has more votes than that, so the cap changes nothing but cannot overflow.
        Weight const out_of_reach = CorrespondenceSet::max_total_weight / scale + 1;
        options.min_votes = std::min(*options.min_votes, out_of_reach) * scale;
    }
    for (auto* rule : {&options.evolutionary.sod_threshold, &options.evolutionary.min_gain}) {
        if (*rule) {
            **rule *= static_cast<double>(scale);
        }
    }
    if (auto& on_iteration = options.evolutionary.on_iteration; on_iteration && scale != 1) {
        on_iteration = [report = on_iteration, scale](double sod) {
            report(sod / static_cast<double>(scale));
        };
    }
}

MedianResult in_users_weights(MedianResult result, Weight scale) {
    for (double* sum : {&result.sod, &result.lower_bound, &result.set_median_sod}) {
        *sum /= static_cast<double>(scale);
    }
    return result;
}

}  // namespace

MedianOptions with_side_data(MedianOptions options, NumberedProblem const& problem) {
    auto const traits = traits_of_distance(options.distance);
    if (traits.needs_attributes) {
        options.attributes = problem.attributes;
    }
    if (traits.needs_graphs) {
        options.source_graph = problem.source_graph;
        options.target_graph = problem.target_graph;
        options.graphs = problem.graphs;
    }
    return options;
}

MedianResult median_of(NumberedProblem const& problem, MedianOptions options) {
    auto const traits = traits_of_distance(options.distance);
    options = with_side_data(std::move(options), problem);
    scale_to_whole_weights(options, problem.weight_scale);
    if (!problem.lists.empty()) {
        ListedSet const inputs{problem.lists, problem.inputs.weights(), problem.sources.size(),
                               problem.targets.size()};
        return in_users_weights(median_of_lists(inputs, options), problem.weight_scale);
    }
    auto result = problem.rankings        ? median_of_rankings(*problem.rankings, options)
                  : traits.needs_rankings ? median_of_positions(problem, options)
                                          : median(problem.inputs, options);
    return in_users_weights(std::move(result), problem.weight_scale);
}

MedianResult median_of(NumberedProblem const& problem, DistanceFunctions const& distance,
                       MedianOptions options) {
    scale_to_whole_weights(options, problem.weight_scale);
    return in_users_weights(median_under(distance, problem.inputs, options), problem.weight_scale);
}

}  // namespace epitome
