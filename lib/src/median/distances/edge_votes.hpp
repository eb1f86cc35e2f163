/// The second-order part of the `structure` distance: which edges go onto which.
#pragma once

#include <cstddef>
#include <span>

#include "core/ragged.hpp"
#include "epitome/median/graph.hpp"
#include "median/distances/poll.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

/// An undirected graph whose edges are numbered, whatever order they came in. Loops are edges.
class Graph {
public:
    struct Link {
        Element neighbour;
        Element edge;
    };

    /// Throws InputError, naming the `side`, if an edge has an end that is not below `nodes`.
    Graph(EdgeList edges, std::size_t nodes, char const* side);

    [[nodiscard]] EdgeList const& edges() const { return edges_; }
    [[nodiscard]] std::span<Link const> links(Element node) const { return links_[node]; }

    /// The edge's number, or `unmatched` if there is none or an end is `unmatched`.
    [[nodiscard]] Element edge_between(Element a, Element b) const;

private:
    EdgeList edges_;
    Ragged<Link> links_;  ///< By rising neighbour.
};

/// Per source edge, the target edges that the inputs map it onto.
class EdgeVotes {
public:
    EdgeVotes(Objective const& objective, Graph source_graph, Graph target_graph,
              Execution const& execution);

    [[nodiscard]] Graph const& source_graph() const { return source_graph_; }
    [[nodiscard]] Graph const& target_graph() const { return target_graph_; }

    /// The target edge that `images` maps a source edge onto, or `unmatched`.
    [[nodiscard]] Element image_of(std::size_t edge, CorrespondenceView images) const {
        auto const [a, b] = source_graph_.edges()[edge];
        return target_graph_.edge_between(images[a], images[b]);
    }

    /// For each row of images, the images of all source edges.
    [[nodiscard]] Matrix<Element> images_of_edges(MatrixView<Element> rows,
                                                  Execution const& execution) const;

    /// By how much the weighted count of differing edge pairs falls if a correspondence gains this
    /// one: the votes for it less those against. It is 0 if `image` is `unmatched`.
    [[nodiscard]] Weight margin(std::size_t edge, Element image) const {
        if (image == unmatched) {
            return 0;
        }
        Poll::Entry const majority = majorities_[edge];
        return 2 * (image == majority.answer ? Weight{majority.votes} : poll_.votes(edge, image)) -
               total_weight_;
    }

    /// The one image with a positive margin, or `unmatched`.
    [[nodiscard]] Element majority(std::size_t edge) const { return majorities_[edge].answer; }

    /// The weighted count of the edge pairs in which `images` and the inputs differ.
    [[nodiscard]] Weight disagreement(CorrespondenceView images) const;

    /// No correspondence disagrees less: the minority's weight, over all edge pairs.
    [[nodiscard]] Weight least_disagreement() const;

private:
    [[nodiscard]] Poll count_votes(Objective const& objective, Execution const& execution) const;

    Graph source_graph_;
    Graph target_graph_;
    Weight total_weight_;
    Poll poll_;
    std::vector<Poll::Entry> majorities_;
    Weight all_votes_ = 0;
};

}  // namespace epitome::detail
