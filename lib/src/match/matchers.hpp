/// The built-in matchers. Each returns a one-to-one map from the sources to the targets.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/match/match.hpp"
#include "graph/comparison.hpp"

namespace epitome::detail {

/// What a matcher is given.
struct MatchTask {
    AttributedGraphs const& given;
    Comparison const& graphs;
    Random& random;
};

/// What a matcher works on.
struct Needs {
    std::string_view in_words;
    bool (*are_met)(Comparison const&) = [](Comparison const&) { return true; };
};

struct RegisteredMatcher {
    std::string name;
    std::function<Correspondence(MatchTask const&)> run;
    Needs needs = {};
};

/// Throws InputError, with the nearest name, if there is none.
[[nodiscard]] RegisteredMatcher const& matcher_named(std::string const& name);

// Of first order: one assignment, by what each node looks like.

/// The squared distances between the nodes' attributes, and 2 for each label that differs.
[[nodiscard]] Matrix<double> attribute_costs(Comparison const& graphs);
/// Those, and the squared distances between the positions.
[[nodiscard]] Matrix<double> node_costs(Comparison const& graphs);
/// Attributes, and descriptions of each node's surroundings that no rotation changes.
[[nodiscard]] Matrix<double> signature_costs(Comparison const& graphs);

[[nodiscard]] Correspondence match_attributes(MatchTask const& task);
[[nodiscard]] Correspondence match_greedily(MatchTask const& task);
[[nodiscard]] Correspondence match_neighbourhoods(MatchTask const& task);
[[nodiscard]] Correspondence match_edges(MatchTask const& task);
[[nodiscard]] Correspondence match_coordinates(MatchTask const& task);
[[nodiscard]] Correspondence match_signatures(MatchTask const& task);
/// Belongie, Malik and Puzicha (2002), under Hellinger's distance.
[[nodiscard]] Correspondence match_shape_contexts(MatchTask const& task);

// Of second order: a pair counts by the other pairs.

using NodePair = std::pair<Element, Element>;

/// Scales rows and columns in turn (Sinkhorn, 1964), so that each node's weights sum to about 1,
/// with `slack` standing for its being unmatched. The pairs must be sorted by source.
void balance(std::span<NodePair const> pairs, std::span<double> weights, std::size_t targets,
             double slack);

/// The cluster of pairs that agree in all their distances, however the points are turned, from the
/// leading eigenvector of their affinities (Leordeanu and Hebert, 2005).
[[nodiscard]] Correspondence match_spectrally(MatchTask const& task);
/// Soft assignment and a warp in turn, as the blur falls (Chui and Rangarajan, 2003).
[[nodiscard]] Correspondence match_by_annealing(MatchTask const& task);
/// Spreads along the edges from a seed pair, the best supported pair first.
[[nodiscard]] Correspondence match_by_growth(MatchTask const& task);
/// Reweighted random walks (Cho, Lee and Lee, 2010), on the affinities of likely pairs alone.
[[nodiscard]] Correspondence match_by_random_walks(MatchTask const& task);

}  // namespace epitome::detail
