#include "epitome/table/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "epitome/core/random.hpp"
#include "support/catch.hpp"

using namespace epitome;
using Use = ColumnReport::Use;

namespace {

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

Column numbers(std::string name, std::vector<double> values) {
    return {.name = std::move(name), .numbers = std::move(values)};
}

Column text(std::string name, std::vector<std::string> const& cells) {
    return column_from_text(std::move(name),
                            std::vector<std::string_view>(cells.begin(), cells.end()));
}

/// `rows` cells that cycle through `levels` words.
Column cycle(std::string name, std::size_t rows, std::size_t levels) {
    std::vector<std::string> cells(rows, "w");
    for (std::size_t i = 0; i < rows; ++i) {
        cells[i] += std::to_string(i % levels);
    }
    return text(std::move(name), cells);
}

/// Numbers of very different offsets and scales, some with gaps.
Table random_numbers(Random& random, std::size_t rows, std::size_t columns) {
    Table table;
    for (std::size_t j = 0; j < columns; ++j) {
        double const scale = std::pow(10.0, static_cast<double>(random.below(41)) - 20);
        double const offset = j % 2 == 0 ? 0 : 1e9;
        std::vector<double> values(rows);
        for (auto& value : values) {
            value = j % 3 == 0 && random.below(5) == 0 ? gap : scale * (offset + random.normal());
        }
        table.push_back(numbers(std::to_string(j + 1), values));
    }
    return table;
}

/// The feature by its definition, in two plain passes.
std::vector<long double> reference(Column const& column, Feature const& feature) {
    std::vector<long double> values;
    for (std::size_t i = 0; i < column.rows(); ++i) {
        if (column.kind == Column::Kind::text) {
            auto const code = column.codes[i];
            values.push_back((code < 0 ? "" : column.levels[code]) == feature.level ? 1 : 0);
        } else if (feature.kind == Feature::Kind::is_missing) {
            values.push_back(std::isnan(column.numbers[i]) ? 1 : 0);
        } else {
            values.push_back(column.numbers[i]);
        }
    }
    long double sum = 0;
    long double present = 0;
    for (auto const value : values) {
        sum += std::isnan(value) ? 0 : value;
        present += std::isnan(value) ? 0 : 1;
    }
    long double squares = 0;
    for (auto& value : values) {
        value = std::isnan(value) ? 0 : value - sum / present;
        squares += value * value;
    }
    for (auto& value : values) {
        value /= std::sqrt(squares / values.size());
    }
    return values;
}

void check_against_reference(Table const& table) {
    auto const encoded = encode(table);
    REQUIRE(!encoded.features.empty());
    for (std::size_t j = 0; j < encoded.features.size(); ++j) {
        auto const expected = reference(table[encoded.features[j].column], encoded.features[j]);
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            auto const error = std::abs(encoded.points(i, j) - expected[i]);
            wrong += error <= 1e-7 * (1 + std::abs(expected[i])) ? 0 : 1;
        }
        CHECK(wrong == 0);
    }
}

Column reordered(Column const& column, std::span<std::size_t const> order) {
    std::vector<double> values;
    std::vector<std::string> cells;
    for (auto const row : order) {
        if (column.kind == Column::Kind::text) {
            cells.push_back(column.levels[column.codes[row]]);
        } else {
            values.push_back(column.numbers[row]);
        }
    }
    return cells.empty() ? numbers(column.name, values) : text(column.name, cells);
}

}  // namespace

TEST_CASE("every feature equals its definition to a float's precision") {
    Random random(1);
    auto table = random_numbers(random, 500, 12);
    table.push_back(cycle("words", 500, 7));
    table.back().codes[3] = Column::missing_code;
    check_against_reference(table);
    CHECK(encode(table).points.columns() == 12 + 4 + 8);
}

TEST_CASE("extreme values neither overflow nor hide a small spread") {
    check_against_reference({numbers("huge", {-1.7e308, 1.7e308, 0, 1}),
                             numbers("tiny", {1e-300, 2e-300, 4e-300, 0}),
                             numbers("outlier", {1e12, 1, 2, 3}),
                             numbers("offset", {1e9, 1e9 + 0.5, 1e9 + 1, 1e9 + 0.25})});
}

TEST_CASE("a row's bits and codes do not depend on the order of the rows") {
    Random random(2);
    auto table = random_numbers(random, 3000, 6);
    table.push_back(cycle("class", 3000, 5));
    table.push_back(cycle("family", 3000, 700));
    Selection const selection{.group = "family", .stratify = "class"};
    std::vector<std::size_t> order(3000);
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    Table shuffled;
    for (auto const& column : table) {
        shuffled.push_back(reordered(column, order));
    }
    auto const before = encode(table, selection);
    auto const after = encode(shuffled, selection);
    for (std::size_t i = 0; i < order.size(); ++i) {
        REQUIRE(std::ranges::equal(after.points.row(i), before.points.row(order[i])));
        REQUIRE(after.groups[i] == before.groups[order[i]]);
        REQUIRE(after.strata[i] == before.strata[order[i]]);
    }
}

TEST_CASE("the order of unlike columns does not change the points") {
    Random random(3);
    auto table = random_numbers(random, 100, 5);
    table.push_back(cycle("words", 100, 3));
    auto const before = encode(table).points;
    std::ranges::reverse(table);
    CHECK(encode(table).points == before);
}

TEST_CASE("a stream of several blocks gives the bits of a table") {
    Random random(4);
    auto table = random_numbers(random, 1000, 300);
    for (auto const j : {1, 2}) {
        std::ranges::generate(table[j].numbers, [&] { return random.below(12); });
    }
    RowStream const stream{1000, 300, [&](std::size_t first, std::span<double> values) {
                               for (std::size_t k = 0; k < values.size(); ++k) {
                                   values[k] = table[k % 300].numbers[first + k / 300];
                               }
                           }};
    Selection const selection{.ignore = {"7"}, .categorical = {"3"}, .group = "2", .stratify = "3"};
    auto const streamed = encode(stream, selection);
    auto const held = encode(table, selection);
    CHECK(streamed.points == held.points);
    CHECK(streamed.groups == held.groups);
    CHECK(std::ranges::equal(streamed.strata, table[2].numbers));
}

TEST_CASE(
    "IDs, text of many levels, an unnamed index, and empty and constant columns are left out") {
    std::vector<double> index(2000);
    std::iota(index.begin(), index.end(), 0);
    Table const table = {numbers("", index),
                         cycle("id", 2000, 2000),
                         cycle("town", 2000, 257),
                         cycle("country", 2000, 256),
                         numbers("serial", index),
                         numbers("none", std::vector(2000, gap)),
                         numbers("tenth", std::vector(2000, 0.1)),
                         cycle("same", 2000, 1)};
    auto const encoded = encode(table);
    std::vector const uses = {Use::index,    Use::identifier,     Use::many_levels,
                              Use::used,     Use::running_number, Use::empty,
                              Use::constant, Use::constant};
    CHECK(std::ranges::equal(encoded.columns, uses, {}, &ColumnReport::use));
    CHECK(encoded.points.columns() == 256);
    CHECK(encode(table, {.columns = {"town"}, .categorical = {"town"}}).points.columns() == 257);
}

TEST_CASE("a group is no feature unless listed, and a stratum is one unless ignored") {
    Table const table = {numbers("g", {10, 9, gap, 10}), text("s", {"b", "a", "", "b"})};
    auto const usual = encode(table, {.group = "g", .stratify = "s"});
    CHECK(usual.points.columns() == 3);
    CHECK(usual.groups == std::vector{2, 1, 0, 2});
    CHECK(usual.strata == std::vector{2, 1, 0, 2});
    CHECK(encode(table, {.columns = {"g"}, .group = "g"}).points.columns() == 2);
    auto const bare = encode(table, {.ignore = {"s"}, .group = "g", .stratify = "s"});
    CHECK(bare.points.columns() == 0);
    CHECK(bare.strata == usual.strata);
}

TEST_CASE("integers too long for a double still tell groups apart") {
    Table const table = {text("id", {"1", "9007199254740992", "9007199254740993", "1"})};
    CHECK(encode(table, {.group = "id"}).groups == std::vector{0, 1, 2, 0});
    CHECK(encode(table).columns[0].kind == Column::Kind::number);
}

TEST_CASE("a weight multiplies a column's standardised values") {
    Table const table = {numbers("x", {1, 3})};
    CHECK(encode(table, {.weights = {{"X", 2.5}}}).points == Matrix<float>({-2.5, 2.5}, 2, 1));
    CHECK(encode(table, {.weights = {{"1", 0}}}).columns[0].use == Use::ignored);
    CHECK_THROWS_WITH(encode(table, {.weights = {{"x", -1}}}), ContainsSubstring("weight"));
    CHECK_THROWS_AS(encode(table, {.weights = {{"x", gap}}}), InputError);
}

TEST_CASE("a faulty column is refused with its row, but only if its values are needed") {
    Table const table = {text("x", {"1", "2", "oops", "4"}), numbers("y", {1, HUGE_VAL, 3, 4})};
    CHECK_THROWS_WITH(encode(table, {.ignore = {"y"}}), ContainsSubstring("row 3, column 'x'"));
    CHECK_THROWS_WITH(encode(table, {.ignore = {"x"}}), ContainsSubstring("row 2, column 'y'"));
    CHECK_NOTHROW(encode(table, {.ignore = {"y"}, .group = "x"}));
    CHECK(encode(table, {.categorical = {"x", "y"}}).points.columns() == 8);
}

TEST_CASE("malformed tables and unknown columns are refused") {
    CHECK_THROWS_AS(encode(Table{}), InputError);
    CHECK_THROWS_AS(encode(Table{numbers("a", {1, 2}), numbers("b", {1})}), InputError);
    CHECK_THROWS_AS(encode(Table{{.kind = Column::Kind::text, .codes = {1}, .levels = {"a"}}}),
                    InputError);
    Table const twins = {numbers("age", {1, 2}), numbers("age", {1, 2})};
    CHECK_THROWS_WITH(encode(twins, {.ignore = {"aeg"}}), ContainsSubstring("did you mean 'age'"));
    CHECK_THROWS_WITH(encode(twins, {.group = "age"}), ContainsSubstring("position"));
}
