// The methods that draw by lot: their chances, and the pieces that make those exact.
#include <map>
#include <set>
#include <string_view>

#include "split/constraints/random_rounding.hpp"
#include "split/constraints/slots.hpp"
#include "support/catch.hpp"
#include "support/vector_targets.hpp"
#include "tables.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

using Shares = std::vector<double>;

/// Over the seeds, the mean squared error of how often each free row is in `part`, divided by its
/// expectation if every such row has this chance. 1 is fair.
double dispersion(Points points, SplitOptions options, Part part, double chance, int seeds) {
    options.effort = 1;
    options.execution.threads = 1;
    options.frees_copies = true;  // These tables have none, and the search would take most time.
    auto const target = noisy_target(points);
    options.targets = {{target}};
    std::vector<double> counts(points.rows());
    for (options.seed = 0; std::cmp_less(options.seed, seeds); ++options.seed) {
        auto const labels = split(points, options).labels;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            counts[row] += labels[row] == part ? 1 : 0;
        }
    }
    double squares = 0;
    double rows = 0;
    for (std::size_t row = 0; row < counts.size(); ++row) {
        if (options.fixed.empty() || options.fixed[row] == unassigned) {
            squares += std::pow(counts[row] - seeds * chance, 2);
            ++rows;
        }
    }
    return squares / rows / (seeds * chance * (1 - chance));
}

double last_part_dispersion(Points points, SplitOptions const& options, int seeds = 300) {
    auto const sizes = part_sizes(points.rows(), options.shares);
    return dispersion(points, options, static_cast<Part>(sizes.size() - 1),
                      static_cast<double>(sizes.back()) / points.rows(), seeds);
}

/// Of 300 seeds, counted up to 200. Parts are renumbered in order of appearance, so that only the
/// partition counts.
std::size_t count_partitions(Points points, SplitOptions options) {
    options.execution.threads = 1;
    options.frees_copies = true;
    std::set<Labels> seen;
    for (options.seed = 0; options.seed < 300 && seen.size() < 200; ++options.seed) {
        auto labels = split(points, options).labels;
        std::map<Part, Part> numbers;
        for (Part& label : labels) {
            label = numbers.try_emplace(label, numbers.size()).first->second;
        }
        seen.insert(labels);
    }
    return seen.size();
}

Codes codes_in_turn(std::size_t rows, std::size_t count) {
    Codes codes(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        codes[row] = static_cast<std::int32_t>(row % count);
    }
    return codes;
}

}  // namespace

#define EACH_LOTTERY GENERATE("fair", "holdout")

TEST_CASE("every row has the part's share as its chance, for any shares, rows and strata") {
    auto const* const method = EACH_LOTTERY;
    auto const shares = GENERATE(Shares{4, 1}, Shares{70, 15, 15}, Shares{97, 3}, folds(3));
    auto const points = mixture_points(203, 3, 3, 1);
    auto const strata = GENERATE(Codes(), skewed_codes(203, 3, 1), skewed_codes(203, 70, 2));
    CHECK(last_part_dispersion(points, {.shares = shares, .method = method, .strata = strata}) ==
          Approx(1).margin(0.35));
}

TEST_CASE("chances stay exact where a few rows stand in two slots") {
    // Five slots of 21 rows hold one row more than the table.
    CHECK(last_part_dispersion(mixture_points(104, 3, 3, 1), {.shares = {4, 1}}, 1500) ==
          Approx(1).margin(0.45));
}

TEST_CASE("the dispersion shows that refined favours some rows") {
    CHECK(last_part_dispersion(mixture_points(203, 3, 3, 1), {{4, 1}, "refined"}) > 3);
}

TEST_CASE("chances stay exact on a table of a few rows") {
    auto const* const method = EACH_LOTTERY;
    auto const strata = GENERATE(Codes(), Codes{0, 0, 0, 0, 0, 1, 1, 2, 2, 2, 3});
    CHECK(last_part_dispersion(gaussian_points(11, 2, 2),
                               {.shares = {5, 4, 2}, .method = method, .strata = strata},
                               4000) < 2.7);
}

TEST_CASE("groups have the part's share as their chance") {
    auto const* const method = EACH_LOTTERY;
    auto const [listed, shares] =
        GENERATE(std::pair{40, Shares{2, 1, 1}}, std::pair{60, folds(3)},
                 std::pair{300, Shares{4, 1}}, std::pair{300, Shares{39, 1}});
    // The time of fair's search among a few large groups grows with their square.
    int const count = listed < 100 && std::string_view(method) == "fair" ? 16 : listed;
    auto const groups = count > 100 ? codes_in_turn(400, count) : skewed_codes(400, count, 3);
    CAPTURE(method, count, shares);
    // A few large groups move together, so their figure is noisy. A bias would grow with the seeds.
    bool const are_few = count < 100;
    CHECK(last_part_dispersion(gaussian_points(400, 2, 3),
                               {.shares = shares, .method = method, .groups = groups},
                               are_few ? 600 : 200) < (are_few ? 3 : 1.8));
}

TEST_CASE("a warning says where groups cannot have equal chances") {
    auto const* const method = EACH_LOTTERY;
    auto groups = codes_in_turn(100, 10);
    std::fill_n(groups.begin(), 60, 0);
    auto const result =
        split(gaussian_points(100, 2, 4), {.shares = {4, 1}, .method = method, .groups = groups});
    CHECK(result.sizes == Sizes{80, 20});
    REQUIRE(result.warnings.size() == 1);
    CHECK_THAT(result.warnings[0], ContainsSubstring("same chance"));
}

TEST_CASE("each new row has the same chance of the places that fixed rows leave") {
    auto const* const method = EACH_LOTTERY;
    Labels fixed(250, unassigned);
    std::fill_n(fixed.begin(), 50, 0);
    CHECK(dispersion(gaussian_points(250, 2, 5),
                     {.shares = {4, 1}, .method = method, .fixed = fixed}, 1, 0.25,
                     300) == Approx(1).margin(0.35));
}

TEST_CASE("seeds give many partitions of a small table, all far more even than chance") {
    auto const shares = GENERATE(folds(2), folds(3), Shares{2, 1, 1}, Shares{3, 1});
    auto const points = gaussian_points(24, 2, 6);
    CHECK(count_partitions(points, {.shares = shares, .method = "fair"}) >= 200);
    CHECK(count_partitions(gaussian_points(96, 2, 6),
                           {.shares = shares, .method = "fair", .groups = codes_in_turn(96, 24)}) >=
          200);
    double mean = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        mean +=
            energy_ratio(points,
                         split(points, {.shares = shares, .method = "fair", .seed = seed}).labels) /
            20;
    }
    CHECK(mean < 0.5);
}

TEST_CASE("fair is more even than HMP, and at equal parts as even as refined") {
    auto const points = mixture_points(2000, 6, 5, 7);
    auto const ratio = [&](Shares const& shares, char const* method) {
        return energy_ratio(points, split(points, {.shares = shares, .method = method}).labels);
    };
    for (auto const& shares : {Shares{4, 1}, Shares{70, 15, 15}, Shares{63, 37}, Shares{97, 3}}) {
        CHECK(ratio(shares, "fair") < ratio(shares, "hmp"));
    }
    CHECK(ratio(folds(5), "fair") == Approx(ratio(folds(5), "refined")).epsilon(0.02));
}

TEST_CASE("many strata leave a small part more even than chance") {
    auto const* const method = GENERATE("fair", "refined", "hmp");
    auto const shares = GENERATE(Shares{98, 2}, Shares{4, 1}, folds(5));
    auto const points = gaussian_points(4000, 2, 8);
    auto const strata = skewed_codes(points.rows(), GENERATE(30, 100, 1500), 4);
    CAPTURE(method, shares);
    CHECK(energy_ratio(points, split(points, {shares, method, 0, 1, {}, strata}).labels) < 0.8);
}

TEST_CASE("random rounding keeps both margins, and each count's expectation") {
    auto const points = gaussian_points(83, 1, 9);
    auto const strata = skewed_codes(points.rows(), 9, 5);
    Sizes const sizes = {41, 23, 12, 7};
    detail::SplitTask const task = {points, sizes};
    detail::Problem const problem(task, {.shares = {41, 23, 12, 7}, .strata = strata});
    auto const order = shuffled_rows(points.rows());
    constexpr int draws = 10'000;
    Matrix<double> errors(problem.strata().count(), sizes.size());
    Random random(1);
    for (int draw = 0; draw < draws; ++draw) {
        auto const counts = draw_quotas(problem, order, random);
        bool valid = detail::part_totals(counts) == sizes;
        for (std::size_t stratum = 0; stratum < counts.rows(); ++stratum) {
            std::size_t const size = problem.strata().size(stratum);
            auto const row = counts.row(stratum);
            valid = valid && std::reduce(row.begin(), row.end()) == size;
            for (std::size_t part = 0; part < sizes.size(); ++part) {
                double const error = row[part] - static_cast<double>(size * sizes[part]) / 83;
                valid = valid && std::abs(error) < 1;
                errors(stratum, part) += error / draws;
            }
        }
        REQUIRE(valid);
    }
    for (double const error : errors.values()) {
        CHECK(std::abs(error) < 0.02);
    }
}

TEST_CASE("simple shares get the slots that hold every row") {
    CHECK(detail::choose_slots(Sizes{800, 200}) == Sizes{4, 1});
    CHECK(detail::choose_slots(Sizes{500, 250, 250}) == Sizes{2, 1, 1});
    CHECK(detail::choose_slots(Sizes{335, 334, 334}) == Sizes{1, 1, 1});
}

TEST_CASE("a lottery gives the same bits for any threads and vector target") {
    auto const points = mixture_points(20'000, 3, 3, 10);
    auto const groups = GENERATE(Codes(), skewed_codes(20'000, 30'000, 6));
    SplitOptions options = {
        .shares = {67, 31, 2}, .method = EACH_LOTTERY, .effort = 1, .groups = groups};
    auto const target = noisy_target(points);
    options.targets = {{target}};
    options.execution.threads = 3;
    auto const expected = split(points, options).labels;
    options.execution.threads = 1;
    test::on_every_vector_target([&] { CHECK((split(points, options).labels == expected)); });
}

TEST_CASE("every fold has every class that enough groups hold") {
    auto const* const method = GENERATE("fair", "holdout", "refined", "hmp", "random");
    // The rare class has two large groups and two of one row.
    Sizes const sizes = {8, 7, 1, 1, 9, 6, 5, 3, 2, 1, 1};
    Codes groups;
    Codes classes;
    for (std::size_t group = 0; group < sizes.size(); ++group) {
        groups.insert(groups.end(), sizes[group], static_cast<std::int32_t>(group));
        classes.insert(classes.end(), sizes[group], group < 4 ? 1 : 0);
    }
    auto const points = gaussian_points(groups.size(), 2, 11);
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        auto const labels = split(points, {folds(4), method, seed, 3, groups, classes}).labels;
        std::set<std::pair<Part, std::int32_t>> held;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            held.emplace(labels[row], classes[row]);
        }
        CHECK(held.size() == 8);
    }
}
