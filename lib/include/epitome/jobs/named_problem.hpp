/// A median's data as users bring it: elements have names, and inputs need not be one-to-one.
///
/// Files and Python objects both become a `NamedProblem`, so both give the same results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/core/message.hpp"
#include "epitome/jobs/pair_list.hpp"
#include "epitome/median/attributed_graph.hpp"
#include "epitome/median/correspondence.hpp"

namespace epitome {

/// One correspondence a row. Column i holds the image of element i, or a negative number.
struct ImageRows {
    Matrix<Element> images;
    std::optional<int> base = {};  ///< 0 or 1, where the format fixes it.
    /// The sources' names. Empty means that they are counted from the same base as the images.
    std::vector<std::string> columns = {};
    std::vector<Weight> counts = {};      ///< How many inputs each row stands for. Empty means 1.
    std::vector<std::size_t> lines = {};  ///< Each row's line, if it comes from text.
    std::vector<std::string> row_names = {};  ///< For messages, if the rows have names.
};

/// One voter's ranking of some of the items of a `RankingRows`.
struct NamedRanking {
    std::vector<Element>
        items;  ///< As indices of the names. One that recurs counts at its best rank.
    std::vector<double> ranks;  ///< One for each item. Less is better, and equal ranks tie.
    Weight count = 1;           ///< How many voters it stands for.
    std::size_t line = 0;       ///< If it comes from text.
    std::string name = {};      ///< For messages, if it has one.
};

/// Rankings that may have ties and unranked items. Under a distance that takes no such rankings,
/// each item maps to its position from 1.
struct RankingRows {
    std::vector<std::string> items;  ///< Distinct names. The median ranks them all.
    std::vector<NamedRanking> rankings;
    bool are_scores = false;  ///< Whether the ranks are negated scores.
};

struct NamedInput {
    std::string name;  ///< For messages, such as the file's path.
    std::variant<PairList, ImageRows, RankingRows> content = {};
    std::size_t other_relations = 0;  ///< Entries left out because they state no equivalence.
    LineNumbers pair_lines = {};      ///< Each pair's line, if it comes from a table.
    /// The entries whose relation is `?`. In a reference they count neither as true nor as false.
    PairList undecided = {};
    /// Empty, or for each pair what people call its source and its target, which may be nothing.
    PairList labels = {};
    /// Whether its pairs or rows give items their ranks, so that kendall is the usual distance.
    bool holds_rankings = false;
    /// Empty, or for each row of images or ranking a factor of its count that need not be whole.
    std::vector<double> row_weights = {};
};

/// Turns any `RankingRows` into `ImageRows`. Throws InputError at a tie.
void rankings_to_images(NamedInput& input);

struct NamedGraph {
    std::string name;
    PairList edges;
    std::vector<std::size_t> lines = {};  ///< Each edge's line, if it comes from text.
    /// Every node, where the format declares them. No input need match a declared node.
    std::optional<std::vector<std::string>> nodes = {};
    /// The same graph with its attributes, numbered in the order of `nodes`. Without `nodes`, as in
    /// a bare table of points, the numbers are the names.
    std::optional<AttributedGraph> attributed = {};
    /// Those of a list of edges, which has neither `nodes` nor `attributed`.
    std::vector<Attribute> edge_attributes = {};
};

struct NamedAttributes {
    std::string name;
    Matrix<double> values;  ///< One row a target.
    /// Each row's target. Empty means that targets are whole numbers and the rows are in order.
    std::vector<std::string> targets = {};
    std::vector<std::size_t> lines = {};
};

struct NamedProblem {
    std::vector<NamedInput> inputs;
    /// Positive: one for each of `inputs`, or one for each correspondence in them. Empty means 1.
    std::vector<double> weights = {};
    /// What rows are counted from, 0 or 1. By default the images tell.
    std::optional<int> base = {};

    std::optional<NamedInput> reference = {};  ///< The true pairs, to score against.
    std::optional<NamedAttributes> attributes = {};
    std::optional<NamedGraph> source_graph = {};
    std::optional<NamedGraph> target_graph = {};
    /// Accept graph nodes and attribute rows that no input names, instead of taking them for
    /// mistakes. Such nodes cannot change a median; such targets are candidates for it.
    bool allow_unknown = false;
    /// The names of the rankings by scores, or of their inputs, in which the least score is best.
    std::vector<std::string> less_is_better = {};
};

}  // namespace epitome
