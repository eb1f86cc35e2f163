#include "assignment/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "assignment/row_scans.hpp"
#include "assignment/solvers.hpp"
#include "core/huge_pages.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

/// Whether a reduced cost is above the least of its row by more than rounding explains. That is
/// never a whole unit where doubles can count those.
bool is_dearer(double reduced, double least, double dual) {
    double const size = std::abs(least) + std::abs(dual);
    return reduced - least > std::min(0x1p-47 * size, size < 0x1p53 ? 0.5 : size);
}

/// Shortest augmenting paths over each row's candidates.
class CandidateSolver {
public:
    CandidateSolver(CostRows& costs, Guesses guesses) : costs_(costs) {
        auto const rows = static_cast<std::int32_t>(costs.rows());
        for (std::int32_t row = 0; row < rows; ++row) {
            // Any assignment gives every search an end. The diagonal is often forbidden.
            if (guesses.empty()) {
                add_candidate(row, (row + 1) % rows);
            }
            std::ranges::for_each(guesses,
                                  [&](auto const& guess) { add_candidate(row, guess[row]); });
        }
        for (std::uint32_t place = 0; place < 2 * costs.rows(); ++place) {
            keys_.push_back(tie_key(random_.bits(), place));
        }
    }

    /// Per row, about the middle of its cheapest columns.
    std::vector<std::size_t> favourites() {
        std::vector<std::size_t> columns(candidates_.size());
        for (std::int32_t row = 0; row < std::ssize(columns); ++row) {
            auto const run = costs_.run(row, least_of_candidates(row));
            auto const found = cheapest_in(run);
            auto const tied =
                std::ranges::equal_range(found, found[0].distance, {}, &Reached::distance);
            for (Reached const each : tied) {
                columns[row] += std::max(each.column, 0);
            }
            columns[row] /= tied.size();
        }
        return columns;
    }

    /// Only before the first pricing.
    void start_from(std::vector<double> duals) { duals_ = std::move(duals); }

    /// Gives more candidates to each row that is free or has a cheaper column, and frees it.
    /// Returns those rows.
    std::vector<std::int32_t> price_rows(Execution const& execution) {
        std::vector<std::int32_t> free;
        greatest_dual_ = std::ranges::max(duals_);
        for (std::int32_t row = 0; std::cmp_less(row, costs_.rows()); ++row) {
            if (std::exchange(is_unsettled_[row], 0) == 0) {
                continue;
            }
            auto const own = column_of_row_[row];
            double const held =
                own == no_partner ? least_of_candidates(row) : held_cost_[row] - duals_[own];
            if (held > floor_[row]) {
                price(row, own == no_partner ? held : reach_of(row));
            }
            if (own == no_partner || is_dearer(held, least_of_candidates(row), duals_[own])) {
                if (own != no_partner) {
                    column_of_row_[row] = row_of_column_[own] = no_partner;
                }
                free.push_back(row);
                is_unsettled_[row] = 1;
            }
            report_progress(execution, (row + 1.0) / static_cast<double>(costs_.rows()));
        }
        random_.shuffle(free);
        return free;
    }

    /// Leaves `root` free if no path is found.
    void add_row(std::int32_t root) {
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
                is_unsettled_[row] = 1;
                // Else a fall of the duals would spread by only one step in each pass.
                if (costs_.has_windows() && std::exchange(was_passed_[row], 1) == 0) {
                    price(row, reach_of(row));
                }
                end = relax(row, distance - (held_cost_[row] - duals_[column]), distance);
            }
        }
        if (end.column != no_partner) {
            for (auto const column : scanned_) {
                duals_[column] -= end.distance - distance_[column];
            }
            for (auto column = end.column; column != no_partner;) {
                auto const row = parent_[column];
                row_of_column_[column] = row;
                held_cost_[row] = costs_.at(row, column);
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

    /// Whether to go on after a pass. Rounding or forbidden pairs may keep a row from ever
    /// settling, and then it finds no more candidates.
    [[nodiscard]] bool is_promising() {
        constexpr std::size_t most_pricings_a_row = 100;
        constexpr int most_idle_passes = 5;
        idle_passes_ = std::exchange(has_grown_, false) ? 0 : idle_passes_ + 1;
        return idle_passes_ < most_idle_passes && pricings_ < most_pricings_a_row * costs_.rows();
    }

    /// Once every row has a column.
    [[nodiscard]] Assignment solution() const {
        Assignment found = {.column_of_row = column_of_row_, .column_duals = duals_};
        for (std::size_t row = 0; row < duals_.size(); ++row) {
            found.cost += held_cost_[row];
            found.row_duals.push_back(held_cost_[row] - duals_[column_of_row_[row]]);
        }
        return found;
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
        return costs_.at(row, column) - duals_[column];
    }

    [[nodiscard]] double least_of_candidates(std::int32_t row) const {
        double least = forbidden;
        for (auto const [cost, column] : candidates_[row]) {
            least = std::min(least, cost - duals_[column]);
        }
        return least;
    }

    void add_candidate(std::int32_t row, std::int32_t column, std::optional<double> cost = {}) {
        auto& own = candidates_[row];
        if (std::ranges::find(own, column, &Candidate::column) == own.end()) {
            own.push_back({cost ? *cost : costs_.at(row, column), column});
            has_grown_ = true;
        }
    }

    /// A reduced cost that some more columns are likely to be within: that of its own, or near it.
    [[nodiscard]] double reach_of(std::int32_t row) const {
        constexpr std::int32_t step = column_groups;
        auto const last = static_cast<std::int32_t>(duals_.size() - 1);
        std::int32_t const own = column_of_row_[row];
        return std::max({reduced(row, std::max(own - step, 0)), held_cost_[row] - duals_[own],
                         reduced(row, std::min(own + step, last))});
    }

    /// The least reduced cost of each group of columns, rising.
    std::array<Reached, column_groups> cheapest_in(CostRows::Run run) {
        // Ties fall at random, or all rows would want the same few of many equal columns.
        auto const* const keys = &keys_[random_.below(costs_.rows())];
        std::array<Reached, column_groups> found;
        std::ranges::transform(cheapest_by_group(run.costs, duals_.data() + run.first, keys),
                               found.begin(), [&](std::int32_t j) {
                                   auto const column = static_cast<std::int32_t>(run.first) + j;
                                   return j == no_partner
                                              ? Reached{forbidden}
                                              : Reached{run.costs[j] - duals_[column], column};
                               });
        std::ranges::sort(found);
        return found;
    }

    /// Gives the row its cheapest columns, as far as their reduced costs are at most `most`, and
    /// those that undercut its own. Notes a floor under all others.
    void price(std::int32_t row, double most) {
        constexpr std::size_t groups_taken = 14;
        auto const run = costs_.run(row, most + greatest_dual_);
        auto const found = cheapest_in(run);
        double limit = found[groups_taken - 1].distance;
        if (auto const own = column_of_row_[row]; own != no_partner) {
            limit = std::max(limit, held_cost_[row] - duals_[own]);
        }
        limit = run.costs.size() < duals_.size() ? std::min(limit, most) : limit;
        for (auto const [reduced, column] : found) {
            if (column != no_partner && reduced <= limit) {
                add_candidate(row, column, run.costs[column - run.first]);
            }
        }
        find_tight_columns(run.costs, 0, duals_.data() + run.first,
                           std::nextafter(limit, -forbidden), below_);
        // Of too many it takes an even sample, so that the candidates about double.
        std::size_t const step = 1 + below_.size() / (4 * column_groups + candidates_[row].size());
        for (std::size_t i = 0; i < below_.size(); i += step) {
            add_candidate(row, static_cast<std::int32_t>(run.first) + below_[i],
                          run.costs[below_[i]]);
        }
        floor_[row] = step == 1 ? limit : found[0].distance;
        ++pricings_;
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

    CostRows& costs_;
    std::vector<double> duals_ = std::vector<double>(costs_.rows());
    double greatest_dual_ = 0;  ///< As of the start of the last pricing.
    std::vector<std::vector<Candidate>> candidates_{costs_.rows()};
    std::vector<std::int32_t> column_of_row_ = std::vector(costs_.rows(), no_partner);
    std::vector<std::int32_t> row_of_column_ = column_of_row_;
    std::vector<double> held_cost_ = std::vector<double>(costs_.rows());
    /// Per row, no reduced cost is lower but those of its candidates. Duals only fall, so it holds.
    std::vector<double> floor_ = std::vector<double>(costs_.rows(), -forbidden);
    std::vector<char> was_passed_ = std::vector<char>(costs_.rows());  ///< By any search.
    /// Whether a row has been in a search since the last pass. The others' pairs cost the same.
    std::vector<char> is_unsettled_ = std::vector<char>(costs_.rows(), 1);

    std::vector<double> distance_ = std::vector(costs_.rows(), forbidden);
    std::vector<std::int32_t> parent_ = column_of_row_;
    std::vector<std::int32_t> touched_;
    std::vector<std::int32_t> scanned_;
    std::vector<Reached> heap_;
    std::vector<Reached> level_;  ///< Columns tied with the nearest, which need no heap.
    std::size_t next_ = 0;        ///< In `level_`.

    Random random_{1};
    std::vector<double> keys_;
    std::vector<std::int32_t> below_;
    std::size_t pricings_ = 0;
    bool has_grown_ = false;
    int idle_passes_ = 0;
};

/// The column duals that follow from the problem of a sample of the rows and columns. The rows are
/// sampled evenly by their favourite columns, so that the sample's demand is like the whole's.
std::vector<double> duals_from_sample(CostRows& costs, std::span<std::size_t const> favourites,
                                      Execution const& execution) {
    constexpr std::size_t step = 4;
    constexpr std::size_t fewest_rows = 64;
    std::size_t const size = costs.rows() / step;
    std::vector<double> duals(costs.rows());
    std::vector<bool> is_wanted(costs.rows());
    std::ranges::for_each(favourites, [&](std::size_t column) { is_wanted[column] = true; });
    // Where few rows vie for a column, the duals are near 0, and a sample would only blur them.
    if (size < fewest_rows || 5 * std::ranges::count(is_wanted, true) > 4 * std::ssize(duals)) {
        return duals;
    }
    std::vector<std::size_t> order(costs.rows());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return favourites[row]; });
    // Nor does it help where each row has a column within a few steps of its favourite.
    double displacement = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        displacement +=
            std::abs(static_cast<double>(favourites[order[i]]) - static_cast<double>(i));
    }
    if (displacement < static_cast<double>(2 * step * order.size())) {
        return duals;
    }
    costs.expect_many_passes();
    auto const line = [&](std::size_t i) { return (2 * i + 1) * costs.rows() / (2 * size); };
    std::vector<double> sample;
    reserve_large(sample, size * size);
    for (std::size_t i = 0; i < size; ++i) {
        auto const row = costs.run(order[line(i)], forbidden).costs;
        if (row.size() < duals.size() || std::ranges::count(row, forbidden) > 0) {
            return duals;
        }
        for (std::size_t j = 0; j < size; ++j) {
            sample.push_back(row[line(j)]);
        }
    }
    CostRows sampled(MatrixView(sample.data(), size, size));
    auto const solved = solve_on_candidates(sampled, {}, execution);
    if (!solved) {
        return duals;
    }
    std::ranges::fill(duals, forbidden);
    for (std::size_t i = 0; i < size; ++i) {
        double const row_dual = solved->row_duals[i];
        std::ranges::transform(
            duals, costs.run(order[line(i)], forbidden).costs, duals.begin(),
            [&](double dual, double cost) { return std::min(dual, cost - row_dual); });
    }
    return duals;
}

}  // namespace

std::optional<Assignment> solve_on_candidates(CostRows& costs, Guesses guesses,
                                              Execution const& execution) {
    double done = 0.1;
    CandidateSolver solver(costs, guesses);
    solver.start_from(duals_from_sample(costs, solver.favourites(), stage_of(execution, 0, done)));
    while (solver.is_promising()) {
        // The number of passes is unknown, so each takes a share of the progress that is left.
        double const next = done + (1 - done) / 8;
        auto const free = solver.price_rows(stage_of(execution, done, next));
        done = next;
        if (free.empty()) {
            return solver.solution();
        }
        for (auto const row : free) {
            solver.add_row(row);
            report_progress(execution, done);
        }
    }
    return std::nullopt;
}

}  // namespace epitome::detail
