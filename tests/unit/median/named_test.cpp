#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/median/hamming.hpp"
#include "median/job/named_median.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::detail;

namespace {

using Cell = std::tuple<std::string, std::string, double>;
using Matching = std::map<std::string, std::string>;

NamedInput list_of(std::vector<Cell> const& cells, std::string name = "list") {
    PairList pairs;
    for (auto const& [source, target, confidence] : cells) {
        pairs.add({source, target, confidence});
    }
    return {std::move(name), std::move(pairs)};
}

NamedInput rows_of(std::vector<Correspondence> const& rows, std::string name = "rows") {
    Matrix<Element> images(rows.size(), rows.front().size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
        std::ranges::copy(rows[k], images.row(k).begin());
    }
    return {std::move(name), ImageRows{std::move(images)}};
}

Matching by_name(NumberedProblem const& problem, CorrespondenceView images) {
    Matching matching;
    for (Element source = 0; std::cmp_less(source, images.size()); ++source) {
        if (images[source] != unmatched) {
            matching[problem.sources[source]] = problem.targets[images[source]];
        }
    }
    return matching;
}

Matching greedy_matching(std::vector<Cell> cells) {
    std::ranges::sort(cells, {}, [](Cell const& cell) {
        return std::tuple(-std::get<2>(cell), std::get<0>(cell), std::get<1>(cell));
    });
    Matching matching;
    std::set<std::string> taken;
    for (auto const& [source, target, confidence] : cells) {
        if (!matching.contains(source) && taken.insert(target).second) {
            matching[source] = target;
        }
    }
    return matching;
}

std::vector<Cell> random_cells(Random& random) {
    std::vector<Cell> cells(random.below(25));
    for (auto& cell : cells) {
        cell = {std::to_string(random.below(12)), std::to_string(random.below(12)),
                random.below(3)};
    }
    return cells;
}

}  // namespace

TEST_CASE("lists become one-to-one as by a plain greedy pass, in any order of their pairs") {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        std::vector lists = {random_cells(random), random_cells(random), random_cells(random)};
        auto const problem =
            number_elements({{list_of(lists[0]), list_of(lists[1]), list_of(lists[2])}});
        for (std::size_t k = 0; k < lists.size(); ++k) {
            auto const expected = greedy_matching(lists[k]);
            std::set<std::pair<std::string, std::string>> distinct;
            for (auto const& [source, target, confidence] : lists[k]) {
                distinct.emplace(source, target);
            }
            REQUIRE(by_name(problem, problem.inputs[k]) == expected);
            REQUIRE(problem.origins[k].repeated == lists[k].size() - distinct.size());
            REQUIRE(problem.origins[k].dropped() == lists[k].size() - expected.size());
            random.shuffle(lists[k]);
        }
        auto const shuffled =
            number_elements({{list_of(lists[2]), list_of(lists[0]), list_of(lists[1])}});
        REQUIRE(by_name(problem, median_of(problem, {}).correspondence) ==
                by_name(shuffled, median_of(shuffled, {}).correspondence));
    }
}

TEST_CASE("names are ordered by value only if all are numbers") {
    ElementNames const numbers({"10", "9", "1.0", "1", "-2"});
    CHECK(std::vector{numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]} ==
          std::vector<std::string>{"-2", "1", "1.0", "9", "10"});
    CHECK(numbers.find("1.0") == 2);
    CHECK(numbers.find("01") == unmatched);
    CHECK(numbers.find("x") == unmatched);
    CHECK(ElementNames({"10", "9", "x"})[0] == "10");
    CHECK(ElementNames({"10", "9", "11"}).are_counted());
    CHECK_FALSE(ElementNames({"10", "09", "11"}).are_counted());
}

TEST_CASE("the images tell the base of rows") {
    CHECK(number_elements({{rows_of({{1, 0, 2}})}}).base == 0);
    CHECK(number_elements({{rows_of({{2, 1, 3}})}}).base == 1);
    CHECK(number_elements({{rows_of({{2, -1, 3}})}}).base == 1);
    CHECK(number_elements({{rows_of({{2, 1, 3}, {0, 1, 3}})}}).targets.size() == 4);

    auto const unclear = number_elements({{rows_of({{2, -1, 1}})}});
    CHECK(unclear.base == 0);
    CHECK(unclear.warnings.size() == 1);
    CHECK(number_elements({.inputs = {rows_of({{2, -1, 1}})}, .base = 1}).warnings.empty());
    CHECK_THROWS_AS(number_elements({.inputs = {rows_of({{1, 0}})}, .base = 1}), InputError);
}

TEST_CASE("permutations from different bases agree between inputs and are refused within one") {
    auto const problem = number_elements({{rows_of({{1, 2, 0}}, "zero"), rows_of({{2, 3, 1}})}});
    CHECK(median_of(problem, {}).sod == 0);
    CHECK_THAT(problem.warnings.at(0).worded(), ContainsSubstring("zero counts from 0"));
    CHECK_THROWS_WITH(number_elements({{rows_of({{1, 2, 0}, {2, 3, 1}})}}),
                      ContainsSubstring("row 2: this row counts from 1"));
}

TEST_CASE("huge images take no memory for the numbers between them") {
    auto const problem = number_elements({{rows_of({{2'000'000'000, 0}, {2'000'000'000, 7}})}});
    CHECK(problem.inputs.targets() == 3);
    CHECK(problem.targets[2] == "2000000000");
    CHECK_THROWS_WITH(number_elements({{rows_of({{1'000'000, -1, -1, 1'000'000}})}}),
                      ContainsSubstring("1000000 is repeated"));
}

TEST_CASE("decimal weights give the sums that their definition does") {
    NamedProblem named{{rows_of({{0, 1, 2}, {1, 0, 2}, {1, 0, 2}})}, {0.7, 0.25, 0.1}};
    auto const problem = number_elements(named);
    auto const result = median_of(problem, {});
    CHECK(problem.weight_scale == 100);
    CHECK(result.correspondence == Correspondence{0, 1, 2});
    CHECK(result.sod == Approx(2 * 0.35));
    CHECK(median_of(problem, {.min_votes = 1}).correspondence == Correspondence{-1, -1, 2});

    named.weights = {1.0 / 3, 1.0 / 3, 1.0 / 3};
    CHECK_THAT(number_elements(named).warnings.at(0).worded(), ContainsSubstring("rounded"));
    for (auto const& weights : std::vector<std::vector<double>>{
             {1, 2}, {1, 0, 1}, {1, -1, 1}, {1e9, 1, 1}, {1e-12, 1, 1}}) {
        named.weights = weights;
        CHECK_THROWS_AS(number_elements(named), InputError);
    }
}

TEST_CASE("the footrule between uneven positions is the least over all rankings") {
    Random random(2);
    for (int trial = 0; trial < 50; ++trial) {
        Correspondence positions = {1, 2, 7, 30, 100};
        std::vector<Correspondence> rows(4, positions);
        std::ranges::for_each(rows, [&](auto& row) { random.shuffle(row); });
        int least = 1'000'000;
        do {
            int sod = 0;
            for (auto const& row : rows) {
                for (std::size_t i = 0; i < row.size(); ++i) {
                    sod += std::abs(row[i] - positions[i]);
                }
            }
            least = std::min(least, sod);
        } while (std::ranges::next_permutation(positions).found);
        auto const problem = number_elements({{rows_of(rows)}});
        auto const result = median_of(problem, {.distance = "footrule"});
        REQUIRE(result.sod == least);
        REQUIRE(by_name(problem, result.correspondence).size() == positions.size());
    }
}

TEST_CASE("an input is scored as it came, and the reference counts pairs that no input has") {
    auto const report = run_median(
        {{.inputs = {list_of({{"a", "x", 1}, {"a", "y", 0.5}, {"a", "y", 0.5}, {"b", "z", 1}})},
          .reference = list_of(
              {{"a", "y", 1}, {"b", "z", 1}, {"b", "z", 1}, {"c", "w", 1}, {"d", "v", 1}})}});
    CHECK(report.inputs[0].accuracy->precision == Approx(2.0 / 3));
    CHECK(report.inputs[0].accuracy->recall == Approx(2.0 / 4));
    CHECK(report.median.accuracy->f1 == Approx(2.0 / 6));
    CHECK(report.dropped_pairs == 2);
}

TEST_CASE("an inverse is named even where both sides have the same names") {
    Correspondence const cycle = {1, 2, 3, 4, 5, 0};
    auto const warnings =
        run_median(
            {{{rows_of({cycle}), rows_of({{5, 0, 1, 2, 3, 4}}, "inverse"), rows_of({cycle})}}})
            .warnings;
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0].worded(),
               ContainsSubstring("inverse seems to have source and target swapped"));
}

TEST_CASE("names are in the order of their bytes, however much of them they share") {
    Random random(11);
    std::set<std::string> distinct = {""};
    while (distinct.size() < 3000) {
        std::string name(7 * random.below(4), 'h');
        for (auto left = random.below(18); left > 0; --left) {
            name += std::string_view("\0a\xff", 3)[random.below(3)];
        }
        distinct.insert(name);
    }
    std::vector<std::string> shuffled(distinct.begin(), distinct.end());
    random.shuffle(shuffled);
    ElementNames const names(shuffled);
    Element element = 0;
    for (auto const& name : distinct) {
        REQUIRE(names[element] == name);
        REQUIRE(names.find(name) == element++);
        REQUIRE(names.find(name + 'z') == unmatched);
    }
}

TEST_CASE("inputs that stay lists give the figures of the same inputs as a matrix") {
    Random random(12);
    NamedProblem named;
    for (int k = 0; k < 400; ++k) {
        std::vector<Cell> cells(8);
        for (auto& cell : cells) {
            auto const source = random.below(2) == 0 ? random.below(5) : random.below(900);
            cell = {"s" + std::to_string(source),
                    "t" + std::to_string(source + random.below(5) / 4), random.below(3)};
        }
        named.inputs.push_back(list_of(cells));
    }
    MedianOptions const options = {
        .distance = GENERATE("hamming", "hamming-both"),
        .min_votes = GENERATE(as<std::optional<Weight>>(), std::nullopt, 2)};
    auto const report = run_median({named, options});
    REQUIRE(report.problem.lists.size() == 400);
    auto const problem = number_elements(named);
    auto const expected = median_of(problem, options);
    auto const& found = report.result;
    auto const sides = options.distance == "hamming" ? Sides::sources : Sides::both;
    CHECK(found.optimal);
    CHECK(report.median.pairs > 0);
    CHECK(found.lower_bound == expected.lower_bound);
    CHECK(found.set_median_sod == expected.set_median_sod);
    CHECK(found.certain == expected.certain);
    CHECK(found.votes == pair_votes(problem.inputs, found.correspondence));
    CHECK(found.sod == hamming_sod(problem.inputs, found.correspondence, sides));
    CHECK(found.distances[7] == hamming_distance(problem.inputs[7], found.correspondence, sides));
    auto const gain = [&](MedianResult const& median) {
        Weight sum = 0;
        for (Weight const votes : median.votes) {
            sum += votes > 0 ? 2 * votes - 3 : 0;
        }
        return options.min_votes ? static_cast<double>(sum) : -median.sod;
    };
    CHECK(gain(found) == gain(expected));
}

TEST_CASE("names that differ in letter case get a warning, unless one input has both") {
    auto const warnings_of = [](std::vector<Cell> const& second) {
        return run_median({{{list_of({{"Author", "x", 1}, {"b", "y", 1}}), list_of(second)}}})
            .warnings;
    };
    auto const warnings = warnings_of({{"author", "x", 1}, {"b", "y", 1}});
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0].worded(), ContainsSubstring("differ only in letter case"));
    CHECK(warnings_of({{"author", "z", 1}, {"Author", "x", 1}, {"b", "y", 1}}).empty());
}
