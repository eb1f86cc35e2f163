/// A few hundred to a few thousand near units, and all the distances that the search needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "geometry/padded_matrix.hpp"
#include "split/constraints/problem.hpp"

namespace epitome::detail {

/// Long work calls this often, with the share of its block that is done. It reports progress, and
/// throws if the work is cancelled.
using ProgressCallback = std::function<void(double)>;

/// The nearest-neighbour chain through the points of a square distance matrix. It starts at the
/// point farthest from the first, which lies on the rim.
[[nodiscard]] std::vector<Row> chain_through(PaddedMatrix const& distances);

/// One object serves many blocks in turn, and keeps its memory.
struct Block {
    /// Takes the units, and numbers the parts that occur among their labels from 0.
    void load(Problem const& problem, std::span<Unit const> members, LabelsView all_labels);

    void store(std::span<Part> all_labels) const;

    /// Fills `distances`, if the block `can_change`, and the landmarks' distances. Where units
    /// have several rows, about `row_budget` of the block's rows stand for them.
    void measure(Problem const& problem, PointBlock const& landmarks, std::size_t row_budget,
                 ProgressCallback const& progress);

    /// Deals the labels anew along the nearest-neighbour chain, among free units of one kind.
    void deal_along_chain(Units const& all_units);

    /// Turns the distances between units into those between their sums over rows, taken about the
    /// block's mean. The search can then treat units of any size as it treats rows. Returns the
    /// mean distance between rows.
    double weigh_distances();

    [[nodiscard]] std::size_t size() const { return units.size(); }

    static constexpr std::int32_t immovable = -1;

    std::span<Unit const> units;
    std::vector<Part> parts;  ///< The block's parts, by their numbers in the table.
    bool can_change = false;

    // Per unit, and padded.
    AlignedVector<Part> labels;           ///< Indices into `parts`.
    AlignedVector<std::int32_t> classes;  ///< Only units of one class may swap.
    std::vector<float> sizes;

    /// Between units: the mean distance between their rows.
    PaddedMatrix distances;

    /// The mean distance from the block's rows to each landmark, and each unit's excess over it.
    AlignedVector<float> mean_to_landmarks;
    PaddedMatrix to_landmarks;
};

}  // namespace epitome::detail
