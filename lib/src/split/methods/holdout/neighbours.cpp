#include <algorithm>
#include <array>
#include <limits>

#include "geometry/distances.hpp"
#include "geometry/padded_matrix.hpp"
#include "geometry/vectors.hpp"
#include "split/methods/holdout/models.hpp"

namespace epitome::detail {
namespace {

constexpr std::array neighbour_weights = {1.0F, 1.0F, 1.0F, 1.0F, 1.0F, 0.67F, 0.34F, 0.15F};

/// Sets the distances of the neighbours that it takes to infinity.
void average_nearest(std::span<float> squares, Points truth, std::span<float> mean) {
    constexpr float barred = std::numeric_limits<float>::infinity();
    float total = 0;
    for (float const weight : neighbour_weights) {
        std::size_t const nearest = index_of_least_sum(squares, squares);
        if (squares[nearest] == barred) {
            break;
        }
        squares[nearest] = barred;
        total += weight;
        for (std::size_t column = 0; column < mean.size(); ++column) {
            mean[column] += weight * truth(nearest, column);
        }
    }
    for (float& value : mean) {
        value /= std::max(total, 1.0F);
    }
}

}  // namespace

Matrix<float> predict_by_neighbours(Points points, Points truth,
                                    std::span<std::int32_t const> groups) {
    constexpr std::size_t rows_at_once = 8;
    constexpr float barred = std::numeric_limits<float>::infinity();
    std::size_t const rows = points.rows();
    PointBlock const block(points);
    PaddedMatrix tile;
    tile.reshape(rows_at_once, rows);
    Matrix<float> predictions(rows, truth.columns());
    for (std::size_t row = 0; row < rows; ++row) {
        if (row % rows_at_once == 0) {
            squared_distances(slice(points, row, std::min(rows_at_once, rows - row)), block,
                              tile.from(0));
        }
        auto const squares = tile[row % rows_at_once];
        std::ranges::fill(squares.subspan(rows), barred);
        squares[row] = barred;
        for (std::size_t other = 0; other < groups.size(); ++other) {
            squares[other] += groups[other] == groups[row] ? barred : 0;
        }
        average_nearest(squares, truth, predictions.row(row));
    }
    return predictions;
}

}  // namespace epitome::detail
