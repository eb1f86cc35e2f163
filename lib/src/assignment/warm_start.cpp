#include "assignment/warm_start.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "assignment/row_scans.hpp"
#include "assignment/solvers.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

/// Shortest augmenting paths over each row's candidates.
class CandidateSolver {
public:
    CandidateSolver(MatrixView<double> costs, std::vector<double> duals, bool is_exact,
                    double largest_cost)
        : costs_(costs),
          is_exact_(is_exact),
          duals_(std::move(duals)),
          candidates_(costs.rows()),
          column_of_row_(costs.rows(), no_partner),
          row_of_column_(costs.rows(), no_partner),
          distance_(costs.rows(), forbidden),
          parent_(costs.rows()),
          jitter_(2 * costs.rows()) {
        // Real costs tie too, as where most of them are 0. Their jitter just survives rounding.
        double const most_jitter = is_exact ? 0.5 : 0x1p-40 * largest_cost;
        for (double& each : jitter_) {
            each = random_.uniform() * most_jitter;
        }
    }

    /// Gives more candidates to each row that is free or has a cheaper column, and frees it.
    /// Returns those rows.
    std::vector<std::int32_t> price_rows(Execution const& execution) {
        std::vector<std::int32_t> free;
        for (std::int32_t row = 0; std::cmp_less(row, costs_.rows()); ++row) {
            auto const own = column_of_row_[row];
            double const held = own == no_partner ? forbidden : reduced(row, own);
            bool const is_content = held <= least_reduced_[row] ||
                                    !add_cheaper_columns(row, held) ||
                                    (own != no_partner &&
                                     !is_dearer(held, least_reduced_[row], duals_[own], is_exact_));
            if (!is_content) {
                if (own != no_partner) {
                    column_of_row_[row] = row_of_column_[own] = no_partner;
                }
                free.push_back(row);
            }
            report_progress(execution, (row + 1.0) / static_cast<double>(costs_.rows()));
        }
        free_columns_.clear();
        for (std::int32_t column = 0; column < std::ssize(duals_); ++column) {
            if (row_of_column_[column] == no_partner) {
                free_columns_.push_back(column);
            }
        }
        random_.shuffle(free);
        return free;
    }

    /// Leaves `root` free if no path is found.
    void add_row(std::int32_t root) {
        auto const reduced_cost = [&](Candidate each) { return each.cost - duals_[each.column]; };
        auto const best = std::ranges::min_element(candidates_[root], {}, reduced_cost);
        if (best == candidates_[root].end() || row_of_column_[best->column] != no_partner) {
            offer_free_column(root);
        }
        Reached end = relax(root, 0, -forbidden);
        while (end.column == no_partner && !(level_.size() == next_ && heap_.empty())) {
            auto const [distance, column] = pop();
            if (distance > distance_[column]) {
                continue;
            }
            if (auto const row = row_of_column_[column]; row == no_partner) {
                end = {distance, column};
            } else {
                scanned_.push_back(column);
                end = relax(row, distance - (held_cost_[row] - duals_[column]), distance);
            }
        }
        if (end.column != no_partner) {
            for (auto const column : scanned_) {
                duals_[column] -= end.distance - distance_[column];
            }
            free_columns_.erase(std::ranges::lower_bound(free_columns_, end.column));
            for (auto column = end.column; column != no_partner;) {
                auto const row = parent_[column];
                row_of_column_[column] = row;
                held_cost_[row] = costs_(row, column);
                std::swap(column, column_of_row_[row]);
            }
        }
        for (auto const column : touched_) {
            distance_[column] = forbidden;
        }
        touched_.clear();
        scanned_.clear();
        heap_.clear();
        level_.clear();
        next_ = 0;
    }

    [[nodiscard]] WarmStart take() && {
        return {std::move(duals_), std::move(column_of_row_), is_exact_};
    }

private:
    struct Candidate {
        double cost;
        std::int32_t column;
    };

    struct Reached {
        double distance = 0;
        std::int32_t column = no_partner;

        auto operator<=>(Reached const&) const = default;
    };

    [[nodiscard]] double reduced(std::int32_t row, std::int32_t column) const {
        return costs_(row, column) - duals_[column];
    }

    void add_candidate(std::int32_t row, std::int32_t column) {
        auto& own = candidates_[row];
        if (std::ranges::find(own, column, &Candidate::column) == own.end()) {
            own.push_back({costs_(row, column), column});
        }
    }

    /// Returns whether the row has any whose reduced cost is below `held`.
    bool add_cheaper_columns(std::int32_t row, double held) {
        // Ties fall at random, or all rows would want the same few of many equal columns.
        auto const* const jitter = &jitter_[random_.below(costs_.rows())];
        least_reduced_[row] = held;
        for (auto const column : cheapest_by_group(costs_.row(row), duals_.data(), jitter)) {
            if (column != no_partner && reduced(row, column) < held) {
                add_candidate(row, column);
                least_reduced_[row] = std::min(least_reduced_[row], reduced(row, column));
            }
        }
        return least_reduced_[row] < held;
    }

    /// So that a path exists, unless the free columns are all forbidden.
    void offer_free_column(std::int32_t row) {
        Reached best{forbidden};
        for (std::int32_t const column : free_columns_) {
            if (reduced(row, column) < best.distance) {
                best = {reduced(row, column), column};
            }
        }
        if (best.column != no_partner) {
            add_candidate(row, best.column);
        }
    }

    /// Returns a free column if one lies at `nearest`, the least distance that is still open.
    Reached relax(std::int32_t row, double offset, double nearest) {
        for (auto const [cost, column] : candidates_[row]) {
            // Rounding must not bring a column nearer than those that are settled.
            double const distance = std::max(cost - duals_[column] + offset, nearest);
            if (distance >= distance_[column]) {
                continue;
            }
            if (distance_[column] == forbidden) {
                touched_.push_back(column);
            }
            distance_[column] = distance;
            parent_[column] = row;
            if (distance > nearest) {
                heap_.push_back({distance, column});
                std::ranges::push_heap(heap_, std::greater{});
            } else if (row_of_column_[column] == no_partner) {
                return {distance, column};
            } else {
                level_.push_back({distance, column});
            }
        }
        return {};
    }

    Reached pop() {
        if (next_ < level_.size()) {
            return level_[next_++];
        }
        std::ranges::pop_heap(heap_, std::greater{});
        Reached const nearest = heap_.back();
        heap_.pop_back();
        return nearest;
    }

    MatrixView<double> costs_;
    bool is_exact_;
    std::vector<double> duals_;
    std::vector<std::vector<Candidate>> candidates_;
    std::vector<std::int32_t> column_of_row_;
    std::vector<std::int32_t> row_of_column_;
    std::vector<double> held_cost_ = std::vector<double>(costs_.rows());
    /// As of each row's last pricing. Duals only fall, so it stays a lower bound.
    std::vector<double> least_reduced_ = std::vector<double>(costs_.rows(), -forbidden);
    std::vector<std::int32_t> free_columns_;  ///< Rising.

    std::vector<double> distance_;
    std::vector<std::int32_t> parent_;
    std::vector<std::int32_t> touched_;
    std::vector<std::int32_t> scanned_;
    std::vector<Reached> heap_;
    std::vector<Reached> level_;  ///< Columns tied with the nearest, which need no heap.
    std::size_t next_ = 0;        ///< In `level_`.

    Random random_{1};
    std::vector<double> jitter_;  ///< Less than any difference between costs that matters.
};

/// The column duals that follow from the problem of a sample of the rows and columns. The rows are
/// sampled evenly by their cheapest columns, so that the sample's demand is like the whole's.
std::vector<double> duals_from_sample(MatrixView<double> costs, std::span<RowSummary const> rows,
                                      Execution const& execution) {
    constexpr std::size_t step = 4;
    constexpr std::size_t fewest_rows = 64;
    std::size_t const size = costs.rows() / step;
    std::vector<bool> is_wanted(costs.rows());
    std::ranges::for_each(rows, [&](RowSummary const& row) { is_wanted[row.cheapest] = true; });
    // Where few rows vie for a column, the duals are near 0, and a sample would only blur them.
    bool const are_few_rivals = 5 * std::ranges::count(is_wanted, true) > 4 * std::ssize(rows);
    if (size < fewest_rows || are_few_rivals ||
        std::ranges::any_of(rows, &RowSummary::has_forbidden)) {
        return std::vector<double>(costs.rows());
    }
    std::vector<std::size_t> order(costs.rows());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return rows[row].cheapest; });
    auto const line = [&](std::size_t i) { return (2 * i + 1) * costs.rows() / (2 * size); };
    Matrix<double> sample(size, size);
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) {
            sample(i, j) = costs(order[line(i)], line(j));
        }
    }
    auto const start = warm_start(sample, execution);
    std::vector<double> duals(costs.rows(), forbidden);
    for (std::size_t i = 0; i < size; ++i) {
        double row_dual = forbidden;
        for (std::size_t j = 0; j < size; ++j) {
            row_dual = std::min(row_dual, sample(i, j) - start.column_duals[j]);
        }
        std::ranges::transform(
            duals, costs.row(order[line(i)]), duals.begin(),
            [&](double dual, double cost) { return std::min(dual, cost - row_dual); });
    }
    return duals;
}

}  // namespace

WarmStart warm_start(MatrixView<double> costs, Execution const& execution) {
    constexpr int most_passes = 100;
    double const largest_exact = 0x1p50 / static_cast<double>(costs.rows());
    std::vector<RowSummary> rows;
    bool is_exact = true;
    for (std::size_t row = 0; row < costs.rows(); ++row) {
        rows.push_back(summarise_row(costs.row(row)));
        is_exact = is_exact && rows.back().is_whole && rows.back().largest <= largest_exact;
    }
    double done = 0.1;
    CandidateSolver solver(costs, duals_from_sample(costs, rows, stage_of(execution, 0, done)),
                           is_exact, std::ranges::max(rows, {}, &RowSummary::largest).largest);
    for (int pass = 0; pass < most_passes; ++pass) {
        // The number of passes is unknown, so each takes a share of the progress that is left.
        double const next = done + (1 - done) / 8;
        auto const free = solver.price_rows(stage_of(execution, done, next));
        done = next;
        if (free.empty()) {
            break;
        }
        for (auto const row : free) {
            solver.add_row(row);
            report_progress(execution, done);
        }
    }
    return std::move(solver).take();
}

}  // namespace epitome::detail
