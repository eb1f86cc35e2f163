/// What every measure takes and gives.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/split/columns.hpp"
#include "epitome/split/labels.hpp"

namespace epitome::detail {

/// A `LevelColumn` of the points, which stands for a standardised indicator of each level.
struct CodedColumn {
    LevelColumn place;
    std::vector<double> shares;  ///< Of the rows, by level.

    [[nodiscard]] std::size_t level_of(Points points, std::size_t row) const {
        return static_cast<std::size_t>(points(row, place.column) / LevelColumn::step);
    }
    [[nodiscard]] double deviation(std::size_t level) const {
        return std::sqrt(shares[level] * (1 - shares[level]));
    }
};

/// Several valid splits of one table into the same number of parts. They are measured together,
/// so that each distance is computed once. A *slot* is one part of one split.
struct Splits {
    Points points;
    std::vector<LabelsView> labelings;
    std::vector<std::size_t> sizes;  ///< Of the first split's parts.
    bool exact = false;
    std::uint64_t seed = 0;
    Execution execution = {};

    /// With groups: each row's piece (shuffles.hpp), and the rows of each slot. Without them both
    /// are empty, and all the splits have the sizes of the first.
    std::span<std::int32_t const> piece_of_row = {};
    std::vector<std::size_t> slot_sizes = {};

    /// By rising column. Only `mean_gap` and the projections of the energy take points with these.
    std::vector<CodedColumn> coded = {};

    /// The points' columns, if the indicators were written out.
    [[nodiscard]] std::size_t width() const {
        std::size_t columns = points.columns();
        for (auto const& column : coded) {
            columns += column.shares.size() - 1;
        }
        return columns;
    }
    [[nodiscard]] std::size_t rows() const { return points.rows(); }
    [[nodiscard]] std::size_t count() const { return labelings.size(); }
    [[nodiscard]] std::size_t parts() const { return sizes.size(); }
    [[nodiscard]] std::size_t slots() const { return count() * parts(); }
    [[nodiscard]] std::size_t slot(std::size_t split, std::size_t row) const {
        return split * parts() + static_cast<std::size_t>(labelings[split][row]);
    }
    [[nodiscard]] std::span<std::size_t const> sizes_in(std::size_t split) const {
        return slot_sizes.empty() ? sizes : std::span(slot_sizes).subspan(split * parts(), parts());
    }
    [[nodiscard]] double size_of_slot(std::size_t slot) const {
        return static_cast<double>(slot_sizes.empty() ? sizes[slot % parts()] : slot_sizes[slot]);
    }
};

/// One measure of several splits.
struct Figures {
    std::vector<double> values;        ///< One a split.
    std::vector<double> by_part = {};  ///< Of the first split.
    std::string sample = {};           ///< Empty where the values are exact.
    double standard_error = 0;         ///< Of the first value.
};

/// Per column, with the divisor N. A constant column has a variance of exactly 0.
struct Moments {
    std::vector<double> means;
    std::vector<double> variances;
};

[[nodiscard]] Moments column_moments(Points points);

/// Each split's greatest figure, given one figure a slot.
[[nodiscard]] Figures worst_parts(Splits const& splits, std::span<double const> by_slot);

/// Sums are taken in fixed batches: the threads cannot change them, and they yield a standard
/// error. This has one row of partial sums a batch.
using BatchSums = Matrix<double>;

/// Turns the sums over some batches into figures. It must be a ratio: doubling every sum changes
/// nothing.
using FiguresOfSums = std::function<Figures(std::span<double const>)>;

[[nodiscard]] std::vector<double> total_of(BatchSums const& sums);

/// The figures of all batches together. Unless `sample` is empty, the batches are independent
/// draws from it, and the standard error is the jackknife's, which leaves out one batch at a time.
[[nodiscard]] Figures combine_batches(BatchSums const& sums, std::string sample,
                                      FiguresOfSums const& figures_of);

}  // namespace epitome::detail
