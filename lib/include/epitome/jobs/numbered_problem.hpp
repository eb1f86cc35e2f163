/// From names to the numbers that `median` takes.
///
/// Each list of pairs is made one-to-one greedily: by falling confidence, then by the source's
/// bytes, then by the target's. Inputs that are all rows of integers never become strings.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/message.hpp"
#include "epitome/jobs/element_names.hpp"
#include "epitome/jobs/named_problem.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/graph.hpp"
#include "epitome/ranking/ranking.hpp"

namespace epitome {

using ElementPair = std::pair<Element, Element>;

/// Where one correspondence came from, and what was left out of it.
struct InputOrigin {
    std::string name;
    bool is_one_of_many = false;  ///< Whether it is one of several rows.
    Weight count = 1;             ///< How many inputs it stands for, apart from its weight.
    std::size_t other_relations = 0;
    std::size_t repeated = 0;                   ///< Further copies of a pair.
    std::vector<ElementPair> conflicting = {};  ///< Pairs that lost an end to another pair.
    bool looks_swapped = false;

    [[nodiscard]] std::size_t dropped() const { return repeated + conflicting.size(); }
};

/// The true pairs as given, which need not be one-to-one.
struct Reference {
    std::vector<ElementPair> pairs;  ///< Sorted. Only those whose two ends the inputs name.
    std::size_t size = 0;            ///< All distinct pairs.
    /// Sorted, and none of `pairs`. They are left out of what is scored.
    std::vector<ElementPair> undecided = {};
};

struct Accuracy {
    double precision = 0;
    double recall = 0;
    double f1 = 0;
    /// For a ranking, Kendall's tau-b over the items that the reference ranks too; NaN if they are
    /// few.
    std::optional<double> kendall_tau = {};
};

/// By the names that summaries give them.
[[nodiscard]] std::vector<std::pair<char const*, double>> figures_of(
    std::optional<Accuracy> const& accuracy);

[[nodiscard]] Accuracy accuracy_of(CorrespondenceView kept, Reference const& truth);

struct NumberedProblem {
    CorrespondenceSet inputs;
    ElementNames sources;
    ElementNames targets;
    std::vector<InputOrigin> origins = {};  ///< One for each of `inputs`.
    /// The weights of `inputs` are the user's times this power of ten.
    Weight weight_scale = 1;
    std::optional<int> base = {};  ///< What rows are counted from, if any input is rows.

    std::optional<Reference> reference = {};
    Matrix<double> attributes = {};
    std::optional<EdgeList> source_graph = {};
    std::optional<EdgeList> target_graph = {};

    std::vector<Message> warnings = {};

    /// Set if the inputs are rankings that no correspondences can hold. `inputs` then has only
    /// their weights, the sources are the items, and the targets are the positions.
    std::optional<RankingSet> rankings = {};

    /// Each input's pairs, sorted, where `run_median` has found that the inputs each match few of
    /// the sources. `inputs` then has only their weights. Otherwise this is empty.
    std::vector<std::vector<ElementPair>> lists = {};

    /// With their attributes, where the problem is for the distance `graph` or for matchers.
    std::shared_ptr<AttributedGraphs const> graphs = {};
};

/// Throws InputError, with the input's name and line, for rows that are ragged or repeat an image,
/// for weights that do not fit, and for graphs or attributes that do not fit the inputs.
[[nodiscard]] NumberedProblem number_elements(NamedProblem problem);

/// The same for a distance of rankings, in which each target is a rank, such as 2, 2.5 or 2nd.
/// The result has `rankings`, unless the inputs are correspondences that give
/// all items the same positions. A reference is read as a ranking too.
[[nodiscard]] NumberedProblem number_rankings(NamedProblem problem);

/// The number in a rank such as 2, 2.5, 2nd, #2 or =2.
[[nodiscard]] std::optional<double> rank_in(std::string_view text);

}  // namespace epitome
