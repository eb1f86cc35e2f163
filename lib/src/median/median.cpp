#include "epitome/median/median.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <tuple>

#include <fmt/format.h>

#include "epitome/core/detail/names.hpp"
#include "epitome/core/detail/parallel.hpp"
#include "epitome/core/detail/stopwatch.hpp"
#include "epitome/median/detail/check_options.hpp"
#include "epitome/median/distance.hpp"
#include "epitome/median/separable.hpp"
#include "median/distances/distances.hpp"
#include "median/methods.hpp"
#include "median/rankings/kemeny.hpp"

namespace epitome {
namespace {

using namespace detail;

enum class Kind { exact, dense_hamming, approximate };

struct Method {
    std::string_view name;
    MedianResult (*run)(MedianTask const&);
    Kind kind;
};

constexpr std::array methods = {
    Method{"minimisation", run_minimisation, Kind::exact},
    Method{"evolutionary", run_evolutionary, Kind::approximate},
    Method{"set-median", run_set_median, Kind::approximate},
    Method{"minimisation-dense", run_dense_minimisation, Kind::dense_hamming},
    Method{"minimisation-hungarian", run_hungarian_minimisation, Kind::dense_hamming},
};

/// The most sources times targets for which a distance's exact median is found.
struct ExactReach {
    std::size_t quickly;  ///< In about a second, so that it can be the other methods' bound.
    std::size_t at_all;
    std::string_view in_words;
};

constexpr std::size_t any_size = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kemeny_pairs = most_kemeny_items * most_kemeny_items;
constexpr ExactReach sparse = {any_size, any_size, ""};
constexpr ExactReach dense = {1'000'000, max_dense_pairs, "10,000 sources times 10,000 targets"};
constexpr ExactReach subsets = {kemeny_pairs, kemeny_pairs, "20 items"};

struct Distance {
    std::string_view name;
    ObjectivePointer (*bind)(Binding const&);
    std::optional<ExactReach> exact = {};
    std::optional<Sides> hamming = {};
    bool needs_rankings = false;
    bool bound_may_fail = false;
};

constexpr std::array distances = {
    Distance{"hamming", bind_hamming, sparse, Sides::sources},
    Distance{"hamming-both", bind_hamming_both, sparse, Sides::both},
    Distance{"footrule", bind_footrule, dense, {}, true},
    Distance{"kendall", bind_kendall, subsets, {}, true},
    Distance{.name = "attribute", .bind = bind_attribute, .exact = dense, .bound_may_fail = true},
    Distance{"structure", bind_structure},
};

constexpr Distance own_distance = {.name = "given", .bind = nullptr, .bound_may_fail = true};

bool is_exact_at(Distance const& distance, std::size_t pairs) {
    return distance.exact && pairs <= distance.exact->at_all;
}

bool is_quickly_exact_at(Distance const& distance, std::size_t pairs) {
    return distance.exact && pairs <= distance.exact->quickly;
}

void check_exact_method(Distance const& distance, std::size_t sources, std::size_t targets) {
    if (is_exact_at(distance, sources * targets)) {
        return;
    }
    auto const cause = distance.exact
                           ? fmt::format("the exact median under {} takes at most {}, not {} by {}",
                                         distance.name, distance.exact->in_words, sources, targets)
                           : fmt::format("the {} distance has no exact median", distance.name);
    throw InputError(cause + "; use the method evolutionary, which also gives a lower bound");
}

/// The method that the options ask for, once they are known to fit each other and the sizes.
Method const& checked_method(MedianOptions const& options, Distance const& distance,
                             std::size_t sources, std::size_t targets) {
    constexpr double largest_lambda = 1e6;
    std::string_view name = options.method;
    if (name.empty()) {
        // An exact method cannot stop early, so under a time limit it must be quick.
        auto const is_exact = options.evolutionary.time_limit ? is_quickly_exact_at : is_exact_at;
        name = is_exact(distance, sources * targets) ? "minimisation" : "evolutionary";
    }
    auto const& method = find_by_name(methods, "method", name);
    if (!distance.hamming && (options.min_votes || method.kind == Kind::dense_hamming)) {
        throw InputError(fmt::format("{} goes only with the distances hamming and hamming-both",
                                     options.min_votes ? "a minimum of votes" : method.name));
    }
    if (options.min_votes && method.kind == Kind::approximate) {
        throw InputError(
            fmt::format("a minimum of votes needs the method minimisation, not {}", method.name));
    }
    if (options.min_votes && *options.min_votes < 1) {
        throw InputError("the minimum of votes must be at least 1");
    }
    if (method.kind != Kind::approximate) {
        check_exact_method(distance, sources, targets);
    }
    if (method.kind == Kind::dense_hamming && sources * targets > dense.at_all) {
        throw InputError(fmt::format("{} takes at most {}; use the method minimisation",
                                     method.name, dense.in_words));
    }
    if (!(options.lambda >= 0 && options.lambda <= largest_lambda)) {
        throw InputError(
            fmt::format("lambda must be from 0 to {}, not {}", largest_lambda, options.lambda));
    }
    check_evolutionary_options(options.evolutionary);
    return method;
}

InputError not_rankings(Distance const& distance, std::string const& cause) {
    return InputError(fmt::format(
        "the {} distance needs complete rankings, each a permutation of the same items, "
        "but {}; the hamming distance takes partial correspondences",
        distance.name, cause));
}

std::string why_not_permutations(CorrespondenceSet const& inputs) {
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if (auto const count = std::ranges::count(inputs[k], unmatched); count > 0) {
            return fmt::format("input {} leaves {} of the {} sources unmatched", k + 1, count,
                               inputs.sources());
        }
    }
    return fmt::format("there are {} sources and {} targets", inputs.sources(), inputs.targets());
}

/// To wake a thread takes longer than the loops of a small median.
Execution execution_for(CorrespondenceSet const& inputs, Execution execution) {
    constexpr std::size_t fewest_images_shared = 2000;
    if (inputs.images().values().size() < fewest_images_shared &&
        (execution.threads == 0 || thread_count(execution) > 1)) {
        execution.threads = 1;
    }
    return execution;
}

/// `bind()` gives the objective.
template <class Bind>
MedianResult solve(CorrespondenceSet const& inputs, Distance const& distance,
                   MedianOptions const& options, Bind const& bind) {
    if (distance.needs_rankings && !inputs.all_permutations()) {
        throw not_rankings(distance, why_not_permutations(inputs));
    }
    auto const& method = checked_method(options, distance, inputs.sources(), inputs.targets());
    Execution const execution = execution_for(inputs, options.execution);
    Stopwatch const stopwatch;
    auto const objective = bind(execution);
    bool const exact_is_quick = is_quickly_exact_at(distance, inputs.sources() * inputs.targets());
    MedianResult result =
        method.run({*objective, distance.hamming, exact_is_quick, distance.bound_may_fail, options,
                    execution, stopwatch.seconds()});
    result.method = method.name;
    result.distances.resize(inputs.size());
    parallel_for(inputs.size(), stage_of(execution, 1, 1), [&](std::size_t k, int) {
        result.distances[k] = objective->distance(result.correspondence, inputs[k]);
    });
    result.votes = pair_votes(inputs, result.correspondence);
    result.certain.resize(inputs.sources());
    return result;
}

}  // namespace

MedianResult median(CorrespondenceSet const& inputs, MedianOptions const& options) {
    auto const& distance = find_by_name(distances, "distance", options.distance);
    return solve(inputs, distance, options, [&](Execution const& execution) {
        return distance.bind({inputs, options, stage_of(execution, 0, 0)});
    });
}

MedianResult detail::median_under(DistanceFunctions const& functions,
                                  CorrespondenceSet const& inputs, MedianOptions const& options) {
    if (options.attributes.rows() > 0 || options.unmatched_cost || options.source_graph ||
        options.target_graph || options.lambda != MedianOptions{}.lambda) {
        throw InputError(
            "attributes, an unmatched cost, graphs and lambda are for the distances attribute and "
            "structure; a distance of your own holds its own data");
    }
    return solve(inputs, own_distance, options,
                 [&](Execution const&) { return bind_own(inputs, functions); });
}

void detail::check_median_options(MedianOptions const& options, std::size_t sources,
                                  std::size_t targets, bool all_permutations) {
    auto const& distance = find_by_name(distances, "distance", options.distance);
    if (distance.needs_rankings && !all_permutations) {
        throw not_rankings(distance, "the inputs leave elements unmatched");
    }
    std::ignore = checked_method(options, distance, sources, targets);
}

bool detail::has_exact_method(std::string_view distance, std::size_t sources, std::size_t targets) {
    return is_exact_at(find_by_name(distances, "distance", distance), sources * targets);
}

std::vector<std::string> median_method_names() {
    return names_of(methods);
}

std::vector<std::string> distance_names() {
    return names_of(distances);
}

}  // namespace epitome
