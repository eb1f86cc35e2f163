// A chain's steps depend on each other, but its points' nearest neighbours do not. So the threads
// list those first, and a step scans the remaining points only when its whole list is visited.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "geometry/chain.hpp"
#include "geometry/distances.hpp"
#include "geometry/vectors.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t list_length = 16;
constexpr std::size_t rows_per_task = 32;
constexpr std::size_t points_per_block = 1024;
constexpr float infinity = std::numeric_limits<float>::infinity();

/// The nearest points seen so far, nearest first. Offer them by rising index.
class Shortlist {
public:
    Shortlist() { squares_.fill(infinity); }

    void offer(std::span<float const> squares, std::size_t first_row) {
        for (auto i = first_below(squares, 0, squares_.back()); i < squares.size();
             i = first_below(squares, i + 1, squares_.back())) {
            std::size_t place = list_length - 1;
            for (; place > 0 && squares[i] < squares_[place - 1]; --place) {
                squares_[place] = squares_[place - 1];
                rows_[place] = rows_[place - 1];
            }
            squares_[place] = squares[i];
            rows_[place] = static_cast<Row>(first_row + i);
        }
    }

    [[nodiscard]] std::array<Row, list_length> const& rows() const { return rows_; }

private:
    std::array<float, list_length> squares_{};
    std::array<Row, list_length> rows_{};
};

Matrix<Row> list_neighbours(Points points, Execution const& execution) {
    std::vector<PointBlock> blocks;
    for (std::size_t first = 0; first < points.rows(); first += points_per_block) {
        blocks.emplace_back(
            slice(points, first, std::min(points_per_block, points.rows() - first)));
    }
    Matrix<Row> neighbours(points.rows(), list_length);
    std::size_t const tasks = (points.rows() + rows_per_task - 1) / rows_per_task;
    parallel_for(tasks, execution, [&](std::size_t task, int) {
        std::size_t const first = task * rows_per_task;
        Points const rows = slice(points, first, std::min(rows_per_task, points.rows() - first));
        std::vector<Shortlist> lists(rows.rows());
        AlignedVector<float> squares(rows.rows() * blocks.front().padded_size());
        for (std::size_t b = 0; b < blocks.size(); ++b) {
            squared_distances(rows, blocks[b], squares);
            for (std::size_t i = 0; i < lists.size(); ++i) {
                lists[i].offer({&squares[i * blocks[b].padded_size()], blocks[b].size()},
                               b * points_per_block);
            }
        }
        for (std::size_t i = 0; i < lists.size(); ++i) {
            std::ranges::copy(lists[i].rows(), neighbours.row(first + i).begin());
        }
    });
    return neighbours;
}

/// The points not yet visited, repacked as they dwindle.
class Remaining {
public:
    explicit Remaining(Points points)
        : points_(points), rows_(points.rows()), visited_(points.rows()), left_(points.rows()) {
        std::iota(rows_.begin(), rows_.end(), 0);
    }

    [[nodiscard]] bool holds(Row row) const { return !visited_[row]; }

    void remove(Row row) {
        visited_[row] = true;
        --left_;
    }

    Row nearest_to(Row row) {
        if (block_.size() == 0 || 4 * left_ < 3 * rows_.size()) {
            std::erase_if(rows_, [&](Row other) { return visited_[other]; });
            block_ = PointBlock(points_, rows_);
            squares_.resize(block_.padded_size());
        }
        squared_distances(slice(points_, row, 1), block_, squares_);
        std::span<float const> const squares(squares_.data(), rows_.size());
        float least = infinity;
        Row nearest = 0;
        for (std::size_t i = 0; i < squares.size(); i = first_below(squares, i + 1, least)) {
            if (holds(rows_[i])) {
                least = squares[i];
                nearest = rows_[i];
            }
        }
        return nearest;
    }

private:
    Points points_;
    std::vector<Row> rows_;
    std::vector<bool> visited_;
    std::size_t left_;
    PointBlock block_;
    AlignedVector<float> squares_;
};

}  // namespace

std::vector<Row> chain_by_scan(Points points, Row start, Execution const& execution) {
    constexpr double listing_share = 0.9;
    auto const neighbours = list_neighbours(points, stage_of(execution, 0, listing_share));
    auto const walking = stage_of(execution, listing_share, 1);
    Remaining remaining(points);
    std::vector<Row> chain = {start};
    while (chain.size() < points.rows()) {
        remaining.remove(chain.back());
        auto const list = neighbours.row(chain.back());
        auto const next = std::ranges::find_if(list, [&](Row row) { return remaining.holds(row); });
        if (next != list.end()) {
            chain.push_back(*next);
        } else {
            chain.push_back(remaining.nearest_to(chain.back()));
            report_progress(walking,
                            static_cast<double>(chain.size()) / static_cast<double>(points.rows()));
        }
    }
    return chain;
}

}  // namespace epitome::detail
