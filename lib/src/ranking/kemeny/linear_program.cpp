#include "ranking/kemeny/linear_program.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <ClpEventHandler.hpp>
#include <ClpFactorization.hpp>
#include <ClpSimplex.hpp>

#include "ranking/kemeny/cycle_bound.hpp"

namespace epitome::detail {
namespace {

/// Counts each pivot as work, and stops the solver when that is spent. An exception from the
/// caller's progress function is kept until the solver has returned.
class PivotCounter final : public ClpEventHandler {
public:
    PivotCounter(Work& work, std::exception_ptr& failure) : work_(&work), failure_(&failure) {}

    ClpEventHandler* clone() const override { return new PivotCounter(*this); }

    int event(Event event) override {
        constexpr int go_on = -1;
        constexpr int stop = 0;
        if (event != endOfIteration) {
            return go_on;
        }
        auto const& factors = *model_->factorization();
        work_->add(5000.0 + 10.0 * model_->numberRows() +
                   5.0 * (factors.numberElementsL() + factors.numberElementsU()));
        try {
            return work_->spent() ? stop : go_on;
        } catch (...) {
            *failure_ = std::current_exception();
            return stop;
        }
    }

private:
    Work* work_;
    std::exception_ptr* failure_;
};

}  // namespace

LinearProgram::LinearProgram() : solver_(std::make_unique<ClpSimplex>()) {
    constexpr int always_perturb = 50;
    solver_->setLogLevel(0);
    solver_->scaling(0);
    solver_->setPerturbation(always_perturb);
    // The dense part of a factorisation would go to LAPACK, whose sums differ between processors.
    solver_->factorization()->setDenseThreshold(0);
}

LinearProgram::~LinearProgram() = default;

int LinearProgram::add(Column column) {
    columns_.push_back(column);
    return static_cast<int>(columns_.size()) - 1;
}

void LinearProgram::add(Row row) {
    rows_.push_back(std::move(row));
}

void LinearProgram::set_range(int column, double low, double high) {
    columns_[column].low = low;
    columns_[column].high = high;
    if (column < solver_->numberColumns()) {
        solver_->setColumnBounds(column, low, high);
    }
}

void LinearProgram::drop_slack_rows() {
    std::vector<int> slack;
    for (int row = 0; row < solver_->numberRows(); ++row) {
        if (solver_->getRowStatus(row) == ClpSimplex::basic &&
            solver_->getRowActivity()[row] > rows_[row].least + 1e-3) {
            slack.push_back(row);
        }
    }
    if (!slack.empty()) {
        solver_->deleteRows(static_cast<int>(slack.size()), slack.data());
    }
    for (int const row : slack) {
        rows_[row].columns.clear();
    }
    std::erase_if(rows_, [](Row const& row) { return row.columns.empty(); });
}

void LinearProgram::pass_on_additions() {
    int const known_columns = solver_->numberColumns();
    int const known_rows = solver_->numberRows();
    std::vector<double> lows;
    std::vector<double> highs;
    std::vector<double> numbers;
    for (auto const& [cost, low, high] : std::span(columns_).subspan(known_columns)) {
        lows.push_back(low);
        highs.push_back(high);
        numbers.push_back(cost);
    }
    std::vector<CoinBigIndex> starts(lows.size() + 1);
    std::vector<int> indices;
    if (!lows.empty()) {
        solver_->addColumns(static_cast<int>(lows.size()), lows.data(), highs.data(),
                            numbers.data(), starts.data(), nullptr, nullptr);
    }
    lows.clear();
    numbers.clear();
    starts = {0};
    for (auto const& row : std::span(rows_).subspan(known_rows)) {
        lows.push_back(row.least);
        indices.insert(indices.end(), row.columns.begin(), row.columns.end());
        numbers.insert(numbers.end(), row.factors.begin(), row.factors.end());
        starts.push_back(static_cast<CoinBigIndex>(indices.size()));
    }
    highs.assign(lows.size(), COIN_DBL_MAX);
    if (!lows.empty()) {
        solver_->addRows(static_cast<int>(lows.size()), lows.data(), highs.data(), starts.data(),
                         indices.data(), numbers.data());
    }
    if (!solver_->statusExists()) {
        solver_->createStatus();
    }
    for (int column = known_columns; column < solver_->numberColumns(); ++column) {
        bool const is_high = columns_[column].cost < 0;
        solver_->setColumnStatus(column,
                                 is_high ? ClpSimplex::atUpperBound : ClpSimplex::atLowerBound);
        solver_->primalColumnSolution()[column] =
            is_high ? columns_[column].high : columns_[column].low;
    }
    for (int row = known_rows; row < solver_->numberRows(); ++row) {
        solver_->setRowStatus(row, ClpSimplex::basic);
    }
}

void LinearProgram::run_solver(double limit, Work& work) {
    std::exception_ptr failure;
    PivotCounter const counter(work, failure);
    solver_->passInEventHandler(&counter);
    solver_->setDualObjectiveLimit(limit);
    solver_->dual();
    if (failure) {
        std::rethrow_exception(failure);
    }
    work.add(100'000 + 500 * (rows_.size() + columns_.size()));
    read_solution();
}

LinearProgram::Outcome LinearProgram::solve(double enough, Work& work) {
    constexpr double room_for_perturbation = 0.05;
    pass_on_additions();
    if (rows_.empty()) {
        read_solution();
        return Outcome::solved;
    }
    run_solver(enough + room_for_perturbation, work);
    // At its limit the solver says "infeasible", and may mean the costs that it has perturbed.
    if (bound_ <= enough && solver_->isProvenPrimalInfeasible()) {
        run_solver(COIN_DBL_MAX, work);
    }
    if (bound_ > enough) {
        return Outcome::solved;
    }
    return solver_->isProvenOptimal()            ? Outcome::solved
           : solver_->isProvenPrimalInfeasible() ? Outcome::infeasible
                                                 : Outcome::stopped;
}

void LinearProgram::read_solution() {
    std::vector<double> reduced_costs(columns_.size());
    std::ranges::transform(columns_, reduced_costs.begin(), &Column::cost);
    double sum = 0;
    double magnitude = 0;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        Row const& row = rows_[index];
        double const dual = std::max(0.0, solver_->dualRowSolution()[index]);
        sum += dual * row.least;
        magnitude += dual * static_cast<double>(row.columns.size());
        for (std::size_t i = 0; i < row.columns.size(); ++i) {
            reduced_costs[row.columns[i]] -= dual * row.factors[i];
        }
    }
    values_.resize(columns_.size());
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        double const best = reduced_costs[index] < 0 ? columns_[index].high : columns_[index].low;
        sum += reduced_costs[index] * best;
        magnitude += std::abs(reduced_costs[index] * best);
        values_[index] = rows_.empty() ? best : solver_->primalColumnSolution()[index];
    }
    bound_ = sum - rounding_in_bound(magnitude);
}

}  // namespace epitome::detail
