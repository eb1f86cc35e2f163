// Planted copies must stay together, and rows that are alike by chance must stay free.
#include <map>
#include <numeric>
#include <regex>
#include <set>

#include "../split/tables.hpp"
#include "epitome/jobs/split_job.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

SplitReport halves_of(Table table, std::vector<Target> targets = {}) {
    return run_split({.table = {.content = std::move(table)},
                      .options = {.shares = {1, 1}, .targets = std::move(targets)}});
}

Table columns_of(Points points) {
    Table table(points.columns());
    for (std::size_t j = 0; j < table.size(); ++j) {
        table[j].name = "x" + std::to_string(j);
        for (std::size_t row = 0; row < points.rows(); ++row) {
            table[j].numbers.push_back(points(row, j));
        }
    }
    return table;
}

/// The last so many rows repeat the first, with noise of this deviation.
Matrix<float> with_copies(Matrix<float> points, std::size_t copies, double noise) {
    Random random(5);
    for (std::size_t i = 0; i < copies; ++i) {
        std::ranges::transform(
            points.row(i), points.row(points.rows() - copies + i).begin(),
            [&](float x) { return static_cast<float>(x + noise * random.normal()); });
    }
    return points;
}

std::size_t count_parted(LabelsView labels, std::size_t copies) {
    return std::transform_reduce(labels.begin(),
                                 labels.begin() + static_cast<std::ptrdiff_t>(copies),
                                 labels.end() - static_cast<std::ptrdiff_t>(copies), std::size_t{0},
                                 std::plus(), std::not_equal_to());
}

Column text_column(std::vector<std::string> const& texts) {
    return column_from_text("text", std::vector<std::string_view>(texts.begin(), texts.end()));
}

}  // namespace

TEST_CASE("copies and near copies stay together, and the sizes stay exact") {
    auto const [rows, columns, copies, noise] =
        GENERATE(table<std::size_t, std::size_t, std::size_t, double>({{400, 3, 1, 0},
                                                                       {1000, 2, 100, 0},
                                                                       {600, 32, 300, 0.02},
                                                                       {2000, 300, 200, 0.1},
                                                                       {2000, 8, 100, 0.02},
                                                                       {60'000, 12, 500, 0.01}}));
    auto const points = with_copies(gaussian_points(rows, columns, 1), copies, noise);
    auto const result = split(points, {.shares = {4, 1}});
    CAPTURE(rows, columns, noise);
    CHECK(count_parted(result.labels, copies) <= copies / 100);
    CHECK(result.sizes == part_sizes(rows, std::vector{4.0, 1.0}));
    CHECK(result.warnings.empty());
    if (copies >= 100) {
        CHECK(count_parted(split(points, {.shares = {4, 1}, .frees_copies = true}).labels, copies) >
              copies / 5);
    }
}

TEST_CASE("a copy with one cell changed stays with its original") {
    auto points = with_copies(gaussian_points(1000, 7, 2), 100, 0);
    for (std::size_t i = 0; i < 100; ++i) {
        points(i, i % 7) += 3;
    }
    CHECK(count_parted(split(points).labels, 100) == 0);
}

TEST_CASE("copies are found in spite of an ID and a time of their own") {
    auto points = with_copies(gaussian_points(1500, 10, 14), 200, 0);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        points(row, 2) = points(row, 7) = static_cast<float>(row) / 400;
    }
    CHECK(count_parted(split(points).labels, 200) <= 2);
}

TEST_CASE("rows that were drawn many times over stay together") {
    auto points = gaussian_points(2000, 8, 15);
    for (std::size_t row = 1008; row < points.rows(); ++row) {
        std::ranges::copy(points.row(1000 + row % 8), points.row(row).begin());
    }
    CHECK(halves_of(columns_of(points)).sets_of_copies == 8);
}

TEST_CASE("rows that are alike by chance stay free") {
    std::size_t const rows = GENERATE(200, 3000, 50'000);
    auto twice_over = coarse_points(rows, 4, 10);
    auto skewed = gaussian_points(rows, 5, 3);
    Matrix<float> indicators(rows, 18);
    Random random(4);
    for (std::size_t row = 0; row < rows; ++row) {
        twice_over(row, 1) = 2 * twice_over(row, 0) + 1;
        twice_over(row, 3) = std::round(twice_over(row, 3) / 10);
        for (float& value : skewed.row(row)) {
            value = random.below(2) == 0 ? 0 : std::exp(value);
        }
        for (std::size_t first = 0; first < indicators.columns(); first += 6) {
            indicators(row, first + random.below(6)) = 1;
        }
    }
    std::map<std::string, Matrix<float>> const tables = {
        {"few values", coarse_points(rows, 3, 1)},
        {"one column", coarse_points(rows, 1, 30)},
        {"a derived column", twice_over},
        {"indicators", indicators},
        {"many zeros", skewed},
        {"a plane", gaussian_points(rows, 2, 6)},
        {"many columns", gaussian_points(rows, 20, 7)}};
    for (auto const& [name, points] : tables) {
        CAPTURE(rows, name);
        CHECK(halves_of(columns_of(points)).copies <= rows / 100);
    }
}

TEST_CASE("tight clusters that are the classes are no copies") {
    constexpr std::size_t classes = 100;
    auto const centres = gaussian_points(classes, 16, 8);
    auto points = gaussian_points(8 * classes, 16, 9);
    std::vector<double> target(points.rows());
    for (std::size_t row = 0; row < points.rows(); ++row) {
        target[row] = static_cast<double>(row % classes);
        std::ranges::transform(points.row(row), centres.row(row % classes), points.row(row).begin(),
                               [](float noise, float centre) { return centre + noise / 50; });
    }
    CHECK(halves_of(columns_of(points)).sets_of_copies == classes);
    CHECK(halves_of(columns_of(points), {{target, true}}).copies == 0);
}

TEST_CASE("a small tight class is no set of copies") {
    auto points = gaussian_points(2000, 6, 16);
    std::vector<double> target(points.rows());
    for (std::size_t row = 0; row < 30; ++row) {
        target[row] = 1;
        std::ranges::transform(points.row(row), points.row(row).begin(),
                               [](float x) { return 3 + x / 100; });
    }
    CHECK(halves_of(columns_of(points)).copies >= 30);
    CHECK(halves_of(columns_of(points), {{target, true}}).copies == 0);
}

TEST_CASE("texts stay together that differ in case, punctuation or a word, but not templates") {
    constexpr std::size_t rows = 1500;
    constexpr std::size_t copies = 150;
    Random random(10);
    std::vector<std::string> texts(rows);
    std::vector<std::string> templates(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        for (int word = 0; word < 16; ++word) {
            texts[row] += "ж" + std::to_string(random.below(1 + random.below(3000))) + " ";
        }
        templates[row] = "ticket number " + std::to_string(row) + " was closed today";
    }
    for (std::size_t i = 0; i < copies; ++i) {
        auto& copy = texts[rows - copies + i] = texts[i];
        copy = i % 3 == 0   ? copy
               : i % 3 == 1 ? std::regex_replace(copy, std::regex("ж"), "Ж") + "!"
                            : "other" + copy.substr(copy.find(' '));
    }
    auto const report = halves_of({text_column(texts)});
    CHECK(count_parted(report.labels, copies) <= copies / 50);
    CHECK(report.copies <= 2 * copies + 10);
    CHECK(halves_of({text_column(templates)}).copies == 0);
}

TEST_CASE("a running number hides no copy, in order or shuffled") {
    auto table = columns_of(with_copies(gaussian_points(500, 2, 11), 50, 0));
    Column number{"n", Column::Kind::number, std::vector<double>(500)};
    std::iota(number.numbers.begin(), number.numbers.end(), 1001);
    if (GENERATE(false, true)) {
        Random(12).shuffle(number.numbers);
    }
    table.push_back(number);
    auto const report = halves_of(table);
    CHECK(report.table.encoded.columns.back().use == ColumnReport::Use::running_number);
    CHECK(count_parted(report.labels, 50) == 0);
    CHECK(encode(table, {.columns = {"x0", "n"}}).features.size() == 2);
    table.back().numbers[7] = table.back().numbers[8];
    CHECK(encode(table).features.size() == 3);
}

TEST_CASE("copies merge small groups, and only warn where the groups are few") {
    auto const points = with_copies(gaussian_points(1000, 4, 13), 20, 0);
    Codes groups(points.rows());
    std::ranges::generate(groups, [row = 0]() mutable { return row++ / 2; });
    CHECK(count_parted(split(points, {.groups = groups}).labels, 20) == 0);
    std::ranges::generate(groups, [row = 0]() mutable { return row++ / 500; });
    auto const result = split(points, {.groups = groups});
    CHECK(result.sizes == Sizes{500, 500});
    REQUIRE(result.warnings.size() == 1);
    CHECK_THAT(result.warnings[0], ContainsSubstring("40 rows are copies"));
}
