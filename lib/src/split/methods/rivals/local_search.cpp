#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "score/measures/distance_matrix.hpp"
#include "split/constraints/deal.hpp"
#include "split/methods/rivals/rivals.hpp"

namespace epitome::detail {
namespace {

/// A row's two least distances to the rows of one part.
struct Nearest {
    float first = std::numeric_limits<float>::infinity();
    float second = std::numeric_limits<float>::infinity();

    void add(float distance) {
        second = std::min(second, std::max(first, distance));
        first = std::min(first, distance);
    }

    /// The least distance once a row has left the part and another has come.
    [[nodiscard]] float after(float leaving, float coming) const {
        return std::min(leaving == first ? second : first, coming);
    }
};

/// A split that prices a swap, and makes one, in linear time. `hausdorff` is in proportion to the
/// sum over the rows of their distances to each part, each divided by the size of the row's part.
class SwapSearch {
public:
    SwapSearch(SplitTask const& task, Labels labels)
        : distance_(distance_matrix(task.points)),
          labels_(std::move(labels)),
          members_(task.sizes.size()),
          nearest_(task.sizes.size(), labels_.size()) {
        for (Row row = 0; row < labels_.size(); ++row) {
            members_[labels_[row]].push_back(row);
            weights_.push_back(1 / static_cast<double>(task.sizes[labels_[row]]));
            for (Row other = 0; other < labels_.size(); ++other) {
                nearest_(labels_[row], other).add(distance_(row, other));
            }
        }
    }

    [[nodiscard]] Labels const& labels() const { return labels_; }

    [[nodiscard]] double change_by_swap(Row a, Row b) const {
        auto const to_part_of_a = nearest_.row(labels_[a]);
        auto const to_part_of_b = nearest_.row(labels_[b]);
        auto const change_at = [&](Row row) {
            float const to_a = distance_(a, row);
            float const to_b = distance_(b, row);
            return (double{to_part_of_a[row].after(to_a, to_b)} - to_part_of_a[row].first) +
                   (double{to_part_of_b[row].after(to_b, to_a)} - to_part_of_b[row].first);
        };
        double change = 0;
        for (Row row = 0; row < labels_.size(); ++row) {
            change += weights_[row] * change_at(row);
        }
        // The two rows also trade their weights.
        double const new_sum_of_a = sum_to_parts(a) + change_at(a);
        double const new_sum_of_b = sum_to_parts(b) + change_at(b);
        return change + (weights_[b] - weights_[a]) * (new_sum_of_a - new_sum_of_b);
    }

    void swap_rows(Row a, Row b) {
        replace(a, b);
        replace(b, a);
        std::swap(labels_[a], labels_[b]);
        std::swap(weights_[a], weights_[b]);
    }

private:
    [[nodiscard]] double sum_to_parts(Row row) const {
        double sum = 0;
        for (std::size_t part = 0; part < nearest_.rows(); ++part) {
            sum += nearest_(part, row).first;
        }
        return sum;
    }

    void replace(Row leaving, Row coming) {
        auto& members = members_[labels_[leaving]];
        *std::ranges::find(members, leaving) = coming;
        for (Row row = 0; row < labels_.size(); ++row) {
            auto& nearest = nearest_(labels_[leaving], row);
            if (distance_(leaving, row) > nearest.second) {
                nearest.add(distance_(coming, row));
                continue;
            }
            nearest = {};
            for (Row const member : members) {
                nearest.add(distance_(row, member));
            }
        }
    }

    Matrix<float> distance_;
    Labels labels_;
    std::vector<double> weights_;
    std::vector<std::vector<Row>> members_;
    Matrix<Nearest> nearest_;  ///< By part, then by row.
};

}  // namespace

Labels local_search_split(SplitTask const& task) {
    Random random(task.seed);
    auto start = spread_evenly(task.sizes);
    random.shuffle(start);
    SwapSearch search(task, std::move(start));

    constexpr int sweeps_per_effort = 10;
    int const sweeps = sweeps_per_effort * task.effort;
    auto const rows = task.points.rows();
    for (int sweep = 1; sweep <= sweeps; ++sweep) {
        for (Row a = 0; a < rows; ++a) {
            auto const b = static_cast<Row>(random.below(rows));
            if (search.labels()[a] != search.labels()[b] && search.change_by_swap(a, b) < 0) {
                search.swap_rows(a, b);
            }
        }
        report_progress(task.execution, static_cast<double>(sweep) / sweeps);
    }
    return search.labels();
}

}  // namespace epitome::detail
