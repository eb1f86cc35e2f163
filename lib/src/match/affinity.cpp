#include "match/affinity.hpp"

#include <cmath>

namespace epitome::detail {
namespace {

/// Each arc's vector, in units of the typical arc's length, and then its numbers. So the scale of a
/// graph does not matter, even where it is a small part of the other.
Matrix<double> arc_descriptions(Side const& side) {
    auto const& numbers = side.arc_features.numbers;
    std::size_t const dimensions = side.positions.columns();
    Matrix<double> rows(side.heads.size(), dimensions + numbers.columns());
    std::vector<double> lengths = {0};
    for (std::size_t node = 0; node < side.nodes; ++node) {
        for (auto const arc : side.arcs_of(node)) {
            for (std::size_t d = 0; d < dimensions; ++d) {
                rows(arc, d) = side.positions(side.heads[arc], d) - side.positions(node, d);
            }
            lengths.push_back(
                squared_gap(side.positions.row(node), side.positions.row(side.heads[arc])));
        }
    }
    auto const middle = lengths.begin() + std::ssize(lengths) / 2;
    std::ranges::nth_element(lengths, middle);
    // Vectors that differ by half the typical length have an affinity of about 1/e.
    double const scale = 2 / std::sqrt(*middle + 1e-12);
    double const share = std::sqrt(2 / static_cast<double>(numbers.columns() + 1));
    for (std::size_t arc = 0; arc < rows.rows(); ++arc) {
        for (std::size_t d = 0; d < rows.columns(); ++d) {
            rows(arc, d) =
                d < dimensions ? scale * rows(arc, d) : share * numbers(arc, d - dimensions);
        }
    }
    return rows;
}

}  // namespace

ArcAffinity::ArcAffinity(Comparison const& graphs)
    : sources_(arc_descriptions(graphs.source)),
      targets_(arc_descriptions(graphs.target)),
      source_labels_(graphs.source.arc_features.labels),
      target_labels_(graphs.target.arc_features.labels) {}

}  // namespace epitome::detail
