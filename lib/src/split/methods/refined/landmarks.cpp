#include "split/methods/refined/landmarks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/distances.hpp"
#include "geometry/vectors.hpp"

namespace epitome::detail {
namespace {

/// The row nearest the mean, then about `count` rows, half of them drawn evenly and half by their
/// squared distance from the mean. An even draw alone would miss the outliers, which matter most.
std::vector<Row> draw_candidates(Points points, std::span<Row const> rows, std::size_t count) {
    constexpr std::size_t rows_for_mean = 1024;
    auto const mean = mean_point(gather(points, rows.first(std::min(rows_for_mean, rows.size()))));
    std::vector<double> squares(rows.size());
    std::ranges::transform(rows, squares.begin(),
                           [&](Row row) { return squared_distance(points.row(row), mean); });
    double const total = std::accumulate(squares.begin(), squares.end(), 0.0);
    double const even = total / static_cast<double>(rows.size());
    double const step = 2 * total / static_cast<double>(count);
    std::vector<Row> candidates = {rows[std::ranges::min_element(squares) - squares.begin()]};
    double credit = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        credit += even + squares[i];
        if (credit > step) {
            candidates.push_back(rows[i]);
            credit = std::fmod(credit, step);
        }
    }
    return candidates;
}

/// Starts with the first candidate and adds the one farthest from those chosen, each candidate's
/// distance being scaled by a random factor of its own.
std::vector<Row> spread_out(SplitTask const& task, std::span<Row const> candidates,
                            std::size_t count) {
    Points const points = task.points;
    Random random(task.seed);
    constexpr double least_draw = 0.05;
    PointBlock const block(points, candidates);
    AlignedVector<float> factors(block.padded_size());
    AlignedVector<float> claims(block.padded_size());  // negated
    for (std::size_t i = 0; i < block.size(); ++i) {
        factors[i] = static_cast<float>(-1 / (least_draw + random.uniform()));
        claims[i] = -std::numeric_limits<float>::infinity();
    }
    AlignedVector<float> squares(block.padded_size());
    std::vector<Row> chosen = {candidates.front()};
    while (chosen.size() < count) {
        squared_distances(slice(points, chosen.back(), 1), block, squares);
        report_progress(task.execution, 0);
        for (std::size_t i = 0; i < squares.size(); ++i) {
            claims[i] = std::max(claims[i], squares[i] * factors[i]);
        }
        std::size_t const next = index_of_least_sum(claims, claims);
        if (claims[next] == 0) {
            break;
        }
        chosen.push_back(candidates[next]);
    }
    return chosen;
}

}  // namespace

std::vector<Row> sample_for_landmarks(Problem const& problem, std::span<Unit const> order) {
    constexpr std::size_t most_rows = 1 << 16;
    Units const& units = problem.units();
    std::size_t const step = (problem.task().points.rows() + most_rows - 1) / most_rows;
    std::vector<Row> sample;
    std::size_t i = 0;
    for (Unit const unit : order) {
        for (; i < units.size(unit); i += step) {
            sample.push_back(units.row(unit, i));
        }
        i -= units.size(unit);
    }
    return sample;
}

Landmarks::Landmarks(SplitTask const& task, std::span<Row const> sample, std::size_t count) {
    constexpr std::size_t candidates_per_landmark = 8;
    auto const candidates = draw_candidates(task.points, sample, candidates_per_landmark * count);
    positions_ = gather(task.points, spread_out(task, candidates, count));
    points_.assign(positions_);
    factorise(positions_);
}

void Landmarks::factorise(Points landmarks) {
    std::size_t const size = landmarks.rows();
    PaddedMatrix between;
    between.reshape(size, size);
    distances(landmarks, points_, between.from(0));
    factor_ = {size, [&](std::size_t i, std::size_t j) {
                   return between[0][i] + between[0][j] - between[j][i];
               }};
}

void Landmarks::embed(Points table, std::span<Row const> rows, PaddedMatrix& out) const {
    constexpr std::size_t rows_at_once = 256;
    std::size_t const size = points_.size();
    out.set_to_zeros(rows.size(), size);
    PaddedMatrix by_landmark;
    for (std::size_t first = 0; first < rows.size(); first += rows_at_once) {
        auto const batch = rows.subspan(first, std::min(rows_at_once, rows.size() - first));
        by_landmark.reshape(size, batch.size());
        distances(positions_, PointBlock(table, batch), by_landmark.from(0));
        // Forward substitution, for all rows of the batch at once.
        for (std::size_t j = 1; j < size; ++j) {
            add_scaled(by_landmark[j], -1, by_landmark[0]);
            for (std::size_t i = 1; i < j; ++i) {
                add_scaled(by_landmark[j], -factor_.row(j)[i] * factor_.inverse_pivot(i),
                           by_landmark[i]);
            }
            for (std::size_t row = 0; row < batch.size(); ++row) {
                out[first + row][j] = by_landmark[j][row] * factor_.inverse_pivot(j);
            }
        }
    }
}

void Landmarks::oppose(std::span<float> values) const {
    std::size_t const size = points_.size();
    float const anchor = std::exchange(values[0], 0);
    std::ranges::fill(values.subspan(size), 0);
    for (std::size_t i = 1; i < size; ++i) {
        values[i] -= anchor;
    }
    factor_.solve(values);
    float total = 0;
    for (std::size_t i = size; i-- > 1;) {
        total += values[i];
    }
    values[0] = -total;
}

}  // namespace epitome::detail
