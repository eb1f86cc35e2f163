/// The generalised median of correspondences, by the names of a method and a distance.
///
/// The command, the experiments and Python all come through here.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/median/attributed_graph.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/evolutionary_options.hpp"
#include "epitome/median/graph.hpp"
#include "epitome/ranking/ranking.hpp"

namespace epitome {

struct MedianOptions;

/// A method of the caller's, which returns a candidate for the median. `median` checks it and
/// computes every figure itself. The seed is `options.evolutionary.seed`.
using MedianMethod =
    std::function<Correspondence(CorrespondenceSet const& inputs, MedianOptions const& options)>;

struct MedianOptions {
    /// One of `median_method_names()`. Empty picks minimisation where the distance has an exact
    /// method at this size, else evolutionary. Under a time limit, the exact method must be one
    /// that takes about a second at most. Under kendall it is minimisation at any size, within a
    /// budget, unless an option of the search is given.
    std::string method = {};
    std::string distance = "hamming";  ///< One of `distance_names()`.

    /// Keep the heaviest one-to-one set of pairs with at least this many votes.
    std::optional<Weight> min_votes = {};

    /// For `attribute`: one row a target. This is a view, so the matrix must outlive the call to
    /// `median`: do not assign a temporary.
    MatrixView<double> attributes = {};
    /// For `attribute`: unmatched against matched. The default is half the largest distance.
    std::optional<double> unmatched_cost = {};

    std::optional<EdgeList> source_graph = {};  ///< For `structure`.
    std::optional<EdgeList> target_graph = {};  ///< For `structure`.
    double lambda = 1;  ///< For `structure` and `graph`: the graphs' weight.

    EvolutionaryOptions evolutionary = {};
    Execution execution = {};

    /// If set, it is run, and `method` is only its name. registry.hpp adds a method for good.
    MedianMethod own_method = {};

    /// False spares a method that is not exact the work of a lower bound, which is then 0.
    bool with_lower_bound = true;

    /// For footrule and kendall: what it means that a ranking leaves an item out.
    Unranked unranked = Unranked::last;
    bool ties = false;  ///< For kendall: whether items may tie, and so share a position.

    /// For `graph`. Without them it takes the bare `source_graph` and `target_graph`.
    std::shared_ptr<AttributedGraphs const> graphs = {};
};

struct MedianResult {
    Correspondence correspondence;
    std::string method;  ///< The method that ran.
    double sod = 0;
    double lower_bound = 0;  ///< No correspondence has a smaller SOD.
    /// Proved optimal: for the SOD or, under `min_votes`, for that objective.
    bool optimal = false;
    double set_median_sod = 0;
    std::vector<double> distances;  ///< Per input, its distance to the median.
    std::vector<Weight> votes;      ///< Per source, the votes for its pair; 0 if unmatched.
    /// Per source, whether its pair is proved to be in every optimal median.
    std::vector<bool> certain;
    double seconds = 0;  ///< The method's own time, without the figures that describe its answer.
    /// Under footrule and kendall, the items best first. `correspondence` has their positions.
    Ranking ranking = {};
    /// With it, per item, the weight of the inputs that prefer it to the next item, less that of
    /// those that prefer the next. It is 0 for the last item.
    std::vector<Weight> margins = {};
};

/// Throws InputError where the options do not fit each other or the inputs.
[[nodiscard]] MedianResult median(CorrespondenceSet const& inputs,
                                  MedianOptions const& options = {});

/// `count` weighted means of two correspondences a and b: each m has d(a, m) + d(m, b) = d(a, b)
/// under the options' distance, and the i-th lies as near as can be to i / (count + 1) of the way.
/// Under `graph` that holds for its Hamming part. Throws InputError as `median` does.
[[nodiscard]] std::vector<Correspondence> weighted_means(CorrespondenceSet const& two, int count,
                                                         MedianOptions const& options = {});

[[nodiscard]] std::vector<std::string> median_method_names();
[[nodiscard]] std::vector<std::string> distance_names();
[[nodiscard]] std::vector<std::string> evolutionary_variant_names();

}  // namespace epitome
