#include "median/rankings/cycle_bound.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "median/distances/inverse.hpp"
#include "median/distances/objective.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t most_triangles = 2'000'000;
constexpr double most_work = 3e8;  ///< In triangles looked at: a second or two.

/// Items are numbered by their positions in the ranking, and each pair (i, j), i < j, has a cell.
class TriangleLoads {
public:
    TriangleLoads(Preferences const& preferences, CorrespondenceView ranking)
        : items_(ranking.size()),
          constant_(static_cast<double>(preferences.total_weight()) *
                    static_cast<double>(items_ * (items_ - 1)) / 2),
          rest_(items_ * items_),
          centre_(items_ * items_, 1) {
        Correspondence const order = inverse(ranking, items_);
        double sum = 0;
        for_each_pair([&](std::size_t i, std::size_t j) {
            rest_[cell(i, j)] = static_cast<double>(preferences.margin(order[i], order[j]));
            sum += std::abs(rest_[cell(i, j)]);
        });
        stiffness_ = std::max(1.0, sum / static_cast<double>(items_ * items_)) / 2;
    }

    [[nodiscard]] double work() const { return work_; }
    [[nodiscard]] double scale() const { return constant_; }

    [[nodiscard]] double bound() const {
        double sum = 0;
        for_each_pair([&](std::size_t i, std::size_t j) { sum += std::abs(rest_[cell(i, j)]); });
        for (auto const& triangle : triangles_) {
            sum += triangle.load;
        }
        return (constant_ - sum) / 2;
    }

    /// Loads the triangles that the relaxed ranking violates. Each has a pair that is not at +1.
    void add_triangles(Budget& budget) {
        for (std::size_t i = 0; i < items_ && work_ < most_work && !budget.spent(); ++i) {
            for (std::size_t j = i + 1; j < items_; ++j) {
                if (side(cell(i, j)) < 1) {
                    add_triangles_at(i, j);
                }
            }
        }
        merge_copies();
    }

    void adjust_loads() {
        for (auto& triangle : triangles_) {
            adjust(triangle);
        }
        work_ += 4 * static_cast<double>(triangles_.size());
    }

    /// A proximal step: the relaxed ranking becomes the one that the next is drawn towards.
    void recentre() {
        for_each_pair(
            [&](std::size_t i, std::size_t j) { centre_[cell(i, j)] = side(cell(i, j)); });
        work_ += static_cast<double>(items_ * items_);
    }

private:
    /// For i < j < k, the cells of (i, j), (j, k) and (i, k), and the way round.
    struct Triangle {
        std::uint32_t first;
        std::uint32_t second;
        std::uint32_t across;
        float turn;  ///< +1 for i, j, k and −1 for the reverse.
        double load = 0;
    };

    [[nodiscard]] std::uint32_t cell(std::size_t i, std::size_t j) const {
        return static_cast<std::uint32_t>(i * items_ + j);
    }

    template <class Visit>
    void for_each_pair(Visit const& visit) const {
        for (std::size_t i = 0; i < items_; ++i) {
            for (std::size_t j = i + 1; j < items_; ++j) {
                visit(i, j);
            }
        }
    }

    /// The relaxed s of a pair.
    [[nodiscard]] double side(std::uint32_t pair) const {
        return std::clamp(centre_[pair] + rest_[pair] / stiffness_, -1.0, 1.0);
    }

    [[nodiscard]] double around(Triangle const& triangle) const {
        return side(triangle.first) + side(triangle.second) - side(triangle.across);
    }

    /// A third of the excess would just remove it; to overshoot converges sooner.
    void adjust(Triangle& triangle) {
        double const excess = triangle.turn * around(triangle) - 1;
        double const step = std::max(-triangle.load, stiffness_ * excess / 2);
        triangle.load += step;
        rest_[triangle.first] -= triangle.turn * step;
        rest_[triangle.second] -= triangle.turn * step;
        rest_[triangle.across] += triangle.turn * step;
    }

    void add_triangles_at(std::size_t i, std::size_t j) {
        constexpr double least_excess = 1e-3;
        auto const offer = [&](std::size_t a, std::size_t b, std::size_t c, float turn) {
            Triangle triangle = {cell(a, b), cell(b, c), cell(a, c), turn};
            if (turn * around(triangle) > 1 + least_excess && triangles_.size() < most_triangles) {
                adjust(triangle);
                triangles_.push_back(triangle);
            }
        };
        for (std::size_t between = i + 1; between < j; ++between) {
            offer(i, between, j, 1);
        }
        for (std::size_t after = j + 1; after < items_; ++after) {
            offer(i, j, after, -1);
        }
        work_ += static_cast<double>(items_ - i);
    }

    /// Also forgets the triangles with no load.
    void merge_copies() {
        std::erase_if(triangles_, [](Triangle const& triangle) { return triangle.load == 0; });
        auto const key = [](Triangle const& triangle) {
            return (std::uint64_t{triangle.first} << 33) + (std::uint64_t{triangle.second} << 1) +
                   (triangle.turn > 0 ? 1 : 0);
        };
        std::ranges::stable_sort(triangles_, {}, key);
        work_ += 20 * static_cast<double>(triangles_.size());
        std::size_t kept = 0;
        for (auto const& triangle : triangles_) {
            if (kept > 0 && key(triangles_[kept - 1]) == key(triangle)) {
                triangles_[kept - 1].load += triangle.load;
            } else {
                triangles_[kept++] = triangle;
            }
        }
        triangles_.resize(kept);
    }

    std::size_t items_;
    double constant_;
    std::vector<double> rest_;    ///< Per cell, the margin less the loads.
    std::vector<double> centre_;  ///< Per cell, the s that the relaxed ranking is drawn towards.
    double stiffness_;            ///< How strongly it is drawn.
    std::vector<Triangle> triangles_;
    double work_ = 0;
};

}  // namespace

double cycle_bound(Preferences const& preferences, CorrespondenceView ranking, double ranking_sod,
                   Budget& budget) {
    constexpr int most_rounds = 100;
    constexpr int adjustments_a_round = 10;
    TriangleLoads loads(preferences, ranking);
    double bound = whole_bound(loads.bound(), loads.scale());
    for (int round = 0;
         round < most_rounds && bound < ranking_sod && loads.work() < most_work && !budget.spent();
         ++round) {
        loads.add_triangles(budget);
        for (int i = 0; i < adjustments_a_round && !budget.spent(); ++i) {
            loads.adjust_loads();
        }
        bound = std::max(bound, whole_bound(loads.bound(), loads.scale()));
        loads.recentre();
    }
    return bound;
}

}  // namespace epitome::detail
