#include "median/distances/edge_votes.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"

namespace epitome::detail {
namespace {

/// Each takes up to 12 bytes while the votes are counted.
constexpr std::size_t most_edge_votes = 500'000'000;

}  // namespace

Graph::Graph(EdgeList edges, std::size_t nodes, char const* side) : edges_(std::move(edges)) {
    for (auto& [a, b] : edges_) {
        if (static_cast<std::size_t>(a) >= nodes || static_cast<std::size_t>(b) >= nodes) {
            throw InputError(fmt::format(
                "the {0} graph has the edge ({1}, {2}), but there are {3} {0}s, counted from 0",
                side, a, b, nodes));
        }
        if (a > b) {
            std::swap(a, b);
        }
    }
    std::ranges::sort(edges_);
    edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
    if (edges_.size() > most_edge_votes) {
        throw InputError(fmt::format("the {} graph has more than {} edges", side, most_edge_votes));
    }
    std::vector<std::pair<std::size_t, Link>> entries;
    for (Element edge = 0; auto const& [a, b] : edges_) {
        entries.emplace_back(a, Link{b, edge});
        if (a != b) {
            entries.emplace_back(b, Link{a, edge});
        }
        ++edge;
    }
    links_ = {nodes, entries};
}

Element Graph::edge_between(Element a, Element b) const {
    constexpr std::size_t most_links_scanned = 16;
    if (a == unmatched) {
        return unmatched;
    }
    auto const row = links_[a];
    auto const found = row.size() > most_links_scanned
                           ? std::ranges::lower_bound(row, b, {}, &Link::neighbour)
                           : std::ranges::find(row, b, &Link::neighbour);
    return found != row.end() && found->neighbour == b ? found->edge : unmatched;
}

EdgeVotes::EdgeVotes(Objective const& objective, Graph source_graph, Graph target_graph,
                     Execution const& execution)
    : source_graph_(std::move(source_graph)),
      target_graph_(std::move(target_graph)),
      total_weight_(objective.inputs().total_weight()),
      poll_(count_votes(objective, execution)),
      majorities_(poll_.questions(), {unmatched, 0}) {
    for (std::size_t edge = 0; edge < poll_.questions(); ++edge) {
        for (auto const [image, votes] : poll_[edge]) {
            all_votes_ += image == unmatched ? 0 : votes;
            if (2 * Weight{votes} > total_weight_) {
                majorities_[edge] = {image, votes};
            }
        }
    }
}

Poll EdgeVotes::count_votes(Objective const& objective, Execution const& execution) const {
    auto const& inputs = objective.inputs();
    std::size_t const edges = source_graph_.edges().size();
    if (edges > most_edge_votes / inputs.size()) {
        throw InputError(fmt::format(
            "the structure distance takes at most {} source edges times inputs, not {} times {}",
            most_edge_votes, edges, inputs.size()));
    }
    return {objective, images_of_edges(inputs.images(), execution), target_graph_.edges().size(),
            execution};
}

Matrix<Element> EdgeVotes::images_of_edges(MatrixView<Element> rows,
                                           Execution const& execution) const {
    Matrix<Element> images(rows.rows(), source_graph_.edges().size());
    parallel_for(rows.rows(), execution, [&](std::size_t k, int) {
        for (std::size_t edge = 0; edge < images.columns(); ++edge) {
            images(k, edge) = image_of(edge, rows.row(k));
        }
    });
    return images;
}

Weight EdgeVotes::disagreement(CorrespondenceView images) const {
    Weight sum = all_votes_;
    for (std::size_t edge = 0; edge < poll_.questions(); ++edge) {
        sum -= margin(edge, image_of(edge, images));
    }
    return sum;
}

Weight EdgeVotes::least_disagreement() const {
    Weight sum = all_votes_;
    for (std::size_t edge = 0; edge < poll_.questions(); ++edge) {
        sum -= margin(edge, majority(edge));
    }
    return sum;
}

}  // namespace epitome::detail
