#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/jobs/score_job.hpp"
#include "epitome/jobs/split_job.hpp"
#include "support/catch.hpp"

using namespace epitome;

namespace {

bool warns_of(std::vector<Message> const& warnings, std::string const& words) {
    return std::ranges::any_of(warnings, [&](auto const& warning) {
        return warning.worded().find(words) != std::string::npos;
    });
}

Column paths(std::size_t rows) {
    Column column{.name = "path", .kind = Column::Kind::text};
    for (std::size_t row = 0; row < rows; ++row) {
        column.codes.push_back(static_cast<std::int32_t>(row));
        column.levels.push_back("scan-" + std::to_string(row) + ".png");
    }
    return column;
}

template <class Value>
Column numbers(std::string name, std::size_t rows, Value value) {
    Column column{std::move(name)};
    for (std::size_t row = 0; row < rows; ++row) {
        column.numbers.push_back(static_cast<double>(value(row)));
    }
    return column;
}

SplitReport halves(Table table) {
    return run_split({.table = {.content = std::move(table)}, .folds = 2});
}

}  // namespace

TEST_CASE("the rows with a copy in another part are those that comparing all pairs finds") {
    Random random(1);
    for (int trial = 0; trial < 50; ++trial) {
        auto const rows = 4 + random.below(60);
        auto const draw = [&](std::size_t row) { return row < 2 ? row : random.below(6); };
        Table const table = {numbers("a", rows, draw), numbers("b", rows, draw)};
        Labels labels(rows);
        std::ranges::generate(labels, [&] { return static_cast<Part>(random.below(2)); });
        labels[0] = 1 - labels[1];
        std::size_t expected = 0;
        for (std::size_t i = 0; i < rows; ++i) {
            bool crosses = false;
            for (std::size_t j = 0; j < rows; ++j) {
                crosses |= labels[i] != labels[j] && table[0].numbers[i] == table[0].numbers[j] &&
                           table[1].numbers[i] == table[1].numbers[j];
            }
            expected += crosses ? 1 : 0;
        }
        ScoreRequest const request{
            .table = {.content = table}, .labels = labels, .options = {.measures = {}}};
        REQUIRE(run_score(request).crossing_copies == expected);
    }
}

TEST_CASE("rows that one huge value rounds together are no duplicates") {
    auto const report = halves({numbers(
        "x", 40, [](std::size_t row) { return row == 0 ? 1e37 : static_cast<double>(row); })});
    CHECK(report.crossing_copies == 0);
}

TEST_CASE("rows with their own paths are copies only where chance cannot explain it") {
    constexpr std::size_t rows = 200;
    CHECK(halves({paths(rows)}).crossing_copies == 0);
    auto const classes = numbers("class", rows, [](std::size_t row) { return row % 3; });
    CHECK(halves({paths(rows), classes}).copies == 0);
    auto const twice = [](std::size_t row) { return row / 2; };
    auto const report = halves({paths(rows), numbers("a", rows, twice), numbers("b", rows, twice)});
    CHECK(report.copies == rows);
    CHECK(report.crossing_copies == 0);
}

TEST_CASE("a faulty cell is named by its table and its line") {
    auto column = numbers("x", 4, [](std::size_t row) { return row; });
    column.numbers[2] = std::numeric_limits<double>::infinity();
    SplitRequest const request{.table = {"t.csv", Table{column},
                                         [](std::size_t row) {
                                             return Location{"t.csv", row + 10};
                                         }},
                               .folds = 2};
    CHECK_THROWS_WITH(run_split(request), ContainsSubstring("t.csv:12: "));
}

TEST_CASE("a pair that won only by the one-to-one rule gets a warning, on either side") {
    auto const warnings_of = [](PairList const& both, PairList const& other) {
        return run_median({{{{"1", both}, {"2", both}, {"3", other}}}}).warnings;
    };
    CHECK(warns_of(warnings_of({{"a", "x"}, {"a", "y"}}, {{"a", "y"}}),
                   "'a' -> 'x' is kept, and 'a' -> 'y' is not"));
    CHECK(warns_of(warnings_of({{"a", "x"}, {"b", "x"}}, {{"b", "x"}}), "consensus"));
    CHECK(warnings_of({{"a", "x"}, {"a", "y"}}, {{"a", "x"}}).empty());
}
