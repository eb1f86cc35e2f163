#include "epitome/assignment/assignment.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "epitome/core/random.hpp"
#include "support/catch.hpp"
#include "support/matchings.hpp"
#include "support/vector_targets.hpp"

using namespace epitome;

namespace {

template <class Cost>
Matrix<double> matrix_of(std::size_t rows, std::size_t columns, Cost cost) {
    Matrix<double> costs(rows, columns);
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns; ++j) {
            costs(i, j) = cost(static_cast<double>(i), static_cast<double>(j));
        }
    }
    return costs;
}

Matrix<double> integer_costs(std::size_t rows, std::size_t columns, int range, Random& random) {
    return matrix_of(rows, columns,
                     [&](double, double) { return static_cast<double>(random.below(range)) - 2; });
}

test::Optima enumerate(MatrixView<double> costs) {
    return test::least_matchings(costs.rows(), costs.columns(), [&](CorrespondenceView columns) {
        double total = 0;
        std::size_t pairs = 0;
        for (std::size_t row = 0; row < columns.size(); ++row) {
            if (columns[row] != no_partner) {
                total += costs(row, columns[row]);
                ++pairs;
            }
        }
        return pairs == std::min(costs.rows(), costs.columns()) ? total : forbidden;
    });
}

AssignmentOptions each_solver() {
    return {GENERATE(AssignmentSolver::jonker_volgenant, AssignmentSolver::hungarian)};
}

}  // namespace

TEST_CASE("the optimum and its certain pairs agree with enumeration, in every shape") {
    auto const options = each_solver();
    Random random(1);
    int infeasible = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        std::size_t const rows = random.below(6);
        auto costs = integer_costs(rows, random.below(6), trial % 2 == 0 ? 3 : 20, random);
        for (double& cost : costs.values()) {
            cost = trial % 3 == 0 && random.below(2) == 0 ? forbidden : cost;
        }
        auto const optima = enumerate(costs);
        CAPTURE(trial);
        if (optima.value == forbidden) {
            REQUIRE_THROWS_WITH(solve_assignment(costs, options), ContainsSubstring("forbidden"));
            ++infeasible;
            continue;
        }
        Assignment const found = solve_assignment(costs, options);
        REQUIRE(found.cost == optima.value);
        REQUIRE(verify_assignment(costs, found));
        REQUIRE(certain_pairs(costs, found) == optima.certain);

        // Tenths tie only up to rounding.
        for (double& cost : costs.values()) {
            cost *= 0.1;
        }
        Assignment const rounded = solve_assignment(costs, options);
        REQUIRE(verify_assignment(costs, rounded));
        REQUIRE(certain_pairs(costs, rounded) == optima.certain);
    }
    CHECK(infeasible > 10);
}

TEST_CASE("every vector width gives the same assignment, as cheap as the Hungarian") {
    Random random(2);
    for (int trial = 0; trial < 60; ++trial) {
        std::size_t const rows = 1 + random.below(70);
        auto const costs = integer_costs(rows, trial % 2 == 0 ? rows : 1 + random.below(70),
                                         trial % 3 == 0 ? 1000 : 12, random);
        Assignment const found = solve_assignment(costs);
        REQUIRE(found.cost == solve_assignment(costs, {AssignmentSolver::hungarian}).cost);
        test::on_every_vector_target(
            [&] { REQUIRE(solve_assignment(costs).column_of_row == found.column_of_row); });
    }
}

TEST_CASE("a matrix with long augmenting paths is solved alike from a sample's duals") {
    constexpr std::size_t n = 603;
    Random random(7);
    int const forbidden_in_100 = GENERATE(0, 30);
    auto const wishes = integer_costs(n, GENERATE(1, 2, 9), n, random);
    double const unit = GENERATE(1.0, 0.1);  // Tenths are rounded, and so are their ties.
    auto const costs = matrix_of(n, n, [&](double i, double j) {
        double cost = 0;
        for (double const wish : wishes.row(static_cast<std::size_t>(i))) {
            cost += unit * std::abs(wish - j);
        }
        return std::cmp_less(random.below(100), forbidden_in_100) ? forbidden : cost;
    });
    Assignment const found = solve_assignment(costs);
    CHECK(verify_assignment(costs, found));
    CHECK(std::abs(found.cost - solve_assignment(costs, {AssignmentSolver::hungarian}).cost) <
          1e-7);
    test::on_every_vector_target(
        [&] { REQUIRE(solve_assignment(costs).column_of_row == found.column_of_row); });
}

TEST_CASE("cheap columns that recur with a period are solved as any others") {
    Random random(8);
    auto const costs = matrix_of(600, 600, [&](double i, double j) {
        return 1e6 * std::fmod(j, 2) + i * j + static_cast<double>(random.below(50));
    });
    CHECK(verify_assignment(costs, solve_assignment(costs)));
}

TEST_CASE("equal costs give the identity, with no pair certain") {
    Matrix<double> const costs(300, 300, -7.0);
    Assignment const found = solve_assignment(costs, each_solver());
    CHECK(found.cost == -2100);
    CHECK(std::ranges::is_sorted(found.column_of_row));
    CHECK(certain_pairs(costs, found) == std::vector<bool>(300, false));
}

TEST_CASE("huge costs do not drown the tiny ones that decide") {
    auto const options = each_solver();
    Random random(3);
    for (int trial = 0; trial < 200; ++trial) {
        auto const costs = matrix_of(5, 5, [&](double i, double j) {
            return i != j && random.below(2) == 0 ? 1e15 : 1e-9 * (1 + random.below(9));
        });
        Assignment const found = solve_assignment(costs, options);
        REQUIRE(found.cost == Approx(enumerate(costs).value).epsilon(1e-12));
        REQUIRE(verify_assignment(costs, found));
    }
}

TEST_CASE("layered chains of near-ties end at the optimum") {
    // By the rearrangement inequality, the reversal is the only optimum.
    constexpr int n = 200;
    auto const costs = matrix_of(n, n, [](double i, double j) { return 1 + i * j * 0x1p-36; });
    Assignment const found = solve_assignment(costs, each_solver());
    CHECK(std::ranges::is_sorted(found.column_of_row, std::greater{}));
    CHECK(verify_assignment(costs, found));
}

TEST_CASE("a cost that is no usable number is refused with its place") {
    Matrix<double> costs(3, 4);
    costs(1, 2) = GENERATE(std::nan(""), -forbidden, 1e308);
    CHECK_THROWS_WITH(solve_assignment(costs, each_solver()), ContainsSubstring("row 2, column 3"));
}

TEST_CASE("the verifier rejects wrong answers and wrong proofs") {
    Matrix<double> const costs({1, 5, 9, 6, 2, 9}, 2, 3);
    Assignment const right{{0, 1}, 3, {1, 2}, {0, 0, 0}};
    REQUIRE(verify_assignment(costs, right));
    for (Assignment const& wrong : std::vector<Assignment>{
             {{1, 0}, 11, {1, 2}, {0, 0, 0}},            // Pairs that are not tight.
             {{1, 0}, 11, {5, 6}, {0, 0, 0}},            // Duals that other pairs undercut.
             {{0, 1}, 2, {1, 2}, {0, 0, 0}},             // Another total.
             {{0, 0}, 7, {1, 2}, {0, 0, 0}},             // A column twice.
             {{0, no_partner}, 1, {1, 2}, {0, 0, 0}},    // A row left out.
             {{0, 3}, 3, {1, 2}, {0, 0, 0}},             // No such column.
             {{0, 2}, 10, {1, 9}, {-3, -7, 0}},          // A spare column with a dual.
             {{0, 2}, 10, {1, 2}, {0, 0, 7}},            // A positive dual on the longer side.
             {{0, 1}, 3, {1, 2}, {0, 0, std::nan("")}},  // No number.
             {{0, 1}, 3, {1, 2}, {0, 0}}}) {
        CHECK_FALSE(verify_assignment(costs, wrong));
    }
    Matrix<double> const square({1, 5, 6, 2}, 2, 2);
    CHECK_FALSE(verify_assignment(square, {{1, 0}, 11, {1e20, 1e20}, {-1e20, -1e20}}));
}
