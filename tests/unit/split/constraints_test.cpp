#include <map>
#include <set>

#include "support/catch.hpp"
#include "tables.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

std::size_t crossing_groups(Codes const& groups, LabelsView labels) {
    std::map<std::int32_t, std::set<Part>> parts;
    for (std::size_t row = 0; row < groups.size(); ++row) {
        parts[groups[row]].insert(labels[row]);
    }
    return std::ranges::count_if(parts, [](auto const& entry) { return entry.second.size() > 1; });
}

/// The most rows by which a stratum is off its share of a part.
template <class Shares>
double worst_stratum(Codes const& strata, LabelsView labels, Shares const& shares) {
    double const total = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::map<std::int32_t, std::vector<double>> counts;
    for (std::size_t row = 0; row < strata.size(); ++row) {
        ++counts.try_emplace(strata[row], shares.size()).first->second[labels[row]];
    }
    double worst = 0;
    for (auto const& [stratum, rows] : counts) {
        double const size = std::accumulate(rows.begin(), rows.end(), 0.0);
        for (std::size_t part = 0; part < rows.size(); ++part) {
            worst = std::max(worst, std::abs(rows[part] - size * shares[part] / total));
        }
    }
    return worst;
}

Codes codes_of_sizes(Sizes const& sizes) {
    Codes codes;
    for (std::size_t code = 0; code < sizes.size(); ++code) {
        codes.insert(codes.end(), sizes[code], static_cast<std::int32_t>(code));
    }
    return codes;
}

bool keeps(LabelsView fixed, LabelsView labels) {
    return std::ranges::equal(fixed, labels,
                              [](Part a, Part b) { return a == unassigned || a == b; });
}

Codes head(Codes const& codes, std::size_t rows) {
    return {codes.begin(),
            codes.begin() + static_cast<std::ptrdiff_t>(std::min(rows, codes.size()))};
}

constexpr double under_one = 1 - 1e-9;

}  // namespace

#define EACH_METHOD GENERATE("fair", "holdout", "refined", "hmp", "random")

TEST_CASE("each stratum has its share of each part, rounded up or down, with exact totals") {
    auto const* const method = EACH_METHOD;
    Random random(1);
    for (int trial = 0; trial < 60; ++trial) {
        std::vector<double> shares(2 + random.below(7));
        for (double& share : shares) {
            share = 1 + static_cast<double>(random.below(trial % 2 == 0 ? 1 : 5));
        }
        auto const points = gaussian_points(40 + random.below(700), 2, trial);
        auto const strata = skewed_codes(points.rows(), 2 << random.below(9), trial);
        auto const result =
            split(points, {.shares = shares, .method = method, .effort = 1, .strata = strata});
        REQUIRE(sizes_of(result.labels) == part_sizes(points.rows(), shares));
        REQUIRE(result.warnings.empty());
        REQUIRE(std::min(worst_stratum(strata, result.labels, shares),
                         worst_stratum(strata, result.labels, result.sizes)) < under_one);
    }
}

TEST_CASE("a stratum whose share is a whole number gets exactly that") {
    auto const strata = codes_of_sizes({50, 50, 51, 2});
    auto const labels =
        split(gaussian_points(153, 2, 1), {.shares = {4, 1}, .method = "refined", .strata = strata})
            .labels;
    CHECK(sizes_of(std::span(labels).first(50)) == Sizes{40, 10});
    CHECK(sizes_of(std::span(labels).subspan(50, 50)) == Sizes{40, 10});
    CHECK(sizes_of(labels) == Sizes{122, 31});
}

TEST_CASE("strata of fewer rows than parts work, and the rest stays balanced") {
    auto const points = gaussian_points(600, 3, 2);
    Codes strata(points.rows());
    std::iota(strata.begin(), strata.end(), 0);
    double const free = energy_ratio(points, split(points, {.shares = folds(5)}).labels);
    for (auto const& codes : {strata, codes_of_sizes({300, 295, 3, 2})}) {
        auto const labels = split(points, {.shares = folds(5), .strata = codes}).labels;
        CHECK(sizes_of(labels) == Sizes(5, 120));
        CHECK(worst_stratum(codes, labels, folds(5)) < under_one);
        CHECK(energy_ratio(points, labels) < 1.3 * free);
    }
}

TEST_CASE("groups never cross parts, and many small ones give exact sizes") {
    auto const* const method = EACH_METHOD;
    auto const shares = GENERATE(folds(2), folds(7), std::vector<double>{8, 1, 1});
    auto const points = gaussian_points(3000, 3, 3);
    auto const groups = skewed_codes(points.rows(), GENERATE(200, 2000), 3);
    auto const result =
        split(points, {.shares = shares, .method = method, .effort = 1, .groups = groups});
    CHECK(crossing_groups(groups, result.labels) == 0);
    CHECK(sizes_of(result.labels) == part_sizes(points.rows(), shares));
    CHECK(result.warnings.empty());
}

TEST_CASE("refined balances groups that differ, far better than chance") {
    auto const count = GENERATE(60, 900);
    auto const groups = skewed_codes(3000, count, 4);
    auto const centres = gaussian_points(count, 3, 5);
    auto points = gaussian_points(groups.size(), 3, 6);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        std::ranges::transform(points.row(row), centres.row(groups[row]), points.row(row).begin(),
                               std::plus());
    }
    SplitOptions options = {.shares = folds(3), .method = "random", .effort = 2, .groups = groups};
    double chance = 0;
    for (options.seed = 0; options.seed < 5; ++options.seed) {
        chance += energy_ratio(points, split(points, options).labels) / 5;
    }
    options.method = "refined";
    CHECK(energy_ratio(points, split(points, options).labels) < chance / 3);
}

TEST_CASE("a group larger than its share gives the nearest sizes and a warning") {
    auto const* const method = EACH_METHOD;
    Sizes sizes(31, 2);
    sizes[7] = 40;
    auto const groups = codes_of_sizes(sizes);
    auto result =
        split(gaussian_points(100, 2, 7), {.shares = folds(4), .method = method, .groups = groups});
    CHECK(result.sizes == sizes_of(result.labels));
    std::ranges::sort(result.sizes);
    CHECK(result.sizes == Sizes{20, 20, 20, 40});
    REQUIRE(result.warnings.size() == 1);
    CHECK_THAT(result.warnings[0], ContainsSubstring("not 25, 25, 25, 25"));
}

TEST_CASE("a few groups get the nearest sizes that exist") {
    auto const* const method = GENERATE("refined", "hmp");
    Random random(8);
    for (int trial = 0; trial < 20; ++trial) {
        Sizes sizes(3 + random.below(7));
        std::set<std::size_t> sums = {0};
        for (auto& size : sizes) {
            size = 1 + random.below(20);
            for (auto const sum : std::set(sums)) {
                sums.insert(sum + size);
            }
        }
        auto const groups = codes_of_sizes(sizes);
        sums.erase(0);
        auto const gap =
            [wanted = part_sizes(groups.size(), std::vector{7.0, 3.0})[1]](std::size_t rows) {
                return std::max(rows, wanted) - std::min(rows, wanted);
            };
        auto const result = split(gaussian_points(groups.size(), 2, trial),
                                  {.shares = {7, 3}, .method = method, .groups = groups});
        REQUIRE(gap(result.sizes[1]) == gap(std::ranges::min(sums, {}, gap)));
    }
}

TEST_CASE("no part is ever empty") {
    auto const* const method = EACH_METHOD;
    auto const groups = codes_of_sizes({30, 30, 40});
    auto const points = gaussian_points(100, 2, 9);
    CHECK(split(points, {.shares = {98, 1, 1}, .method = method, .groups = groups}).sizes ==
          Sizes{40, 30, 30});
    CHECK_THROWS_WITH(
        split(Matrix<float>(9, 1), {.method = method, .keep_duplicates_together = true}),
        ContainsSubstring("fewer groups (1) than parts (2)"));
    CHECK_THROWS_WITH(split(points, {.method = method, .fixed = Labels(100, 0)}),
                      ContainsSubstring("empty"));
}

TEST_CASE("duplicates stay together, with exact sizes and strata") {
    auto const* const method = EACH_METHOD;
    auto const points = coarse_points(3000, 3, 4);
    Codes strata;
    for (std::size_t row = 0; row < points.rows(); ++row) {
        strata.push_back(static_cast<std::int32_t>(std::abs(points(row, 0))) % 3);
    }
    auto const result = split(points, {folds(5), method, 0, 1, {}, strata, true});
    CHECK(count_crossing_copies(points, result.labels) == 0);
    CHECK(sizes_of(result.labels) == Sizes(5, 600));
    CHECK(worst_stratum(strata, result.labels, folds(5)) < under_one);
    CHECK(result.warnings.empty());
}

TEST_CASE("copies bind the groups that hold them") {
    Matrix<float> const points({1, 2, 2, 3, 4, 5, 6, 7}, 8, 1);
    auto const groups = codes_of_sizes({2, 2, 2, 2});
    auto const labels = split(points, {.groups = groups, .keep_duplicates_together = true}).labels;
    CHECK(crossing_groups(codes_of_sizes({4, 4}), labels) == 0);
}

TEST_CASE("new rows join a split and no old row moves, under any other constraints") {
    constexpr std::size_t old_rows = 900;
    auto const* const method = EACH_METHOD;
    auto const points = gaussian_points(2000, 3, 10);
    auto const groups = GENERATE(Codes(), skewed_codes(2000, 3000, 1));
    auto const strata = GENERATE(Codes(), skewed_codes(2000, 4, 2));
    std::vector<double> const shares = {6, 3, 1};
    auto fixed = split(detail::slice(points, 0, old_rows),
                       {shares, method, 0, 1, head(groups, old_rows), head(strata, old_rows)})
                     .labels;
    fixed.resize(points.rows(), unassigned);
    auto const result = split(points, {shares, method, 0, 1, groups, strata, false, fixed});
    CHECK(keeps(fixed, result.labels));
    CHECK(sizes_of(result.labels) == Sizes{1200, 600, 200});
    CHECK(crossing_groups(groups, result.labels) == 0);
    CHECK(worst_stratum(strata, result.labels, shares) < under_one);
    CHECK(result.warnings.empty());
}

TEST_CASE("new rows make up for the faults of the old split") {
    auto const points = gaussian_points(800, 2, 11);
    Labels fixed(points.rows(), unassigned);
    for (std::size_t row = 0; row < 100; ++row) {
        fixed[row] = points(row, 0) > 0 ? 1 : 0;
    }
    CHECK(energy_ratio(points, split(points, {.method = "fair", .fixed = fixed}).labels) < 0.2);
}

TEST_CASE("a part that is already too large gets no new rows, with a warning") {
    auto const* const method = EACH_METHOD;
    Labels fixed(120, unassigned);
    std::fill_n(fixed.begin(), 60, 0);
    auto const strata = codes_of_sizes({80, 40});
    auto const result =
        split(gaussian_points(120, 2, 12),
              {.shares = {1, 1, 2}, .method = method, .strata = strata, .fixed = fixed});
    CHECK(keeps(fixed, result.labels));
    CHECK(result.sizes == Sizes{60, 20, 40});
    CHECK(worst_stratum(Codes(strata.begin() + 60, strata.end()),
                        std::span(result.labels).subspan(60), Sizes{0, 1, 2}) < 2);
    REQUIRE(result.warnings.size() == 2);
    CHECK_THAT(result.warnings[0], ContainsSubstring("60, 20, 40 rows, not 30, 30, 60"));
    CHECK_THAT(result.warnings[1], ContainsSubstring("2 of the strata"));
}

TEST_CASE("a group that the old split tore stays torn, and its new rows join its larger side") {
    auto const groups = codes_of_sizes({4, 1, 1, 1, 1});
    Labels const fixed = {0, 1, 1, unassigned, unassigned, unassigned, unassigned, unassigned};
    auto const result = split(gaussian_points(8, 2, 13), {.groups = groups, .fixed = fixed});
    CHECK(head(result.labels, 4) == Labels{0, 1, 1, 1});
    CHECK(result.sizes == Sizes{4, 4});
    REQUIRE(result.warnings.size() == 1);
    CHECK_THAT(result.warnings[0], ContainsSubstring("more than one part"));
}

TEST_CASE("hard constraints hold on arbitrary small problems") {
    auto const* const method = EACH_METHOD;
    Random random(14);
    int solved = 0;
    for (std::uint64_t trial = 0; trial < 300; ++trial) {
        auto const points = coarse_points(10 + random.below(60), 1 + random.below(3), 3);
        auto const shares = folds(2 + random.below(4));
        auto const groups =
            skewed_codes(points.rows() * random.below(2), 2 + random.below(80), trial);
        auto const strata =
            skewed_codes(points.rows() * random.below(2), 1 + random.below(9), ~trial);
        Labels fixed(points.rows() * random.below(2), unassigned);
        for (Part& part : fixed) {
            part = random.below(10) < trial % 11 ? static_cast<Part>(random.below(shares.size()))
                                                 : part;
        }
        bool const together = random.below(2) == 0;
        try {
            auto const result =
                split(points, {shares, method, trial, 1, groups, strata, together, fixed});
            REQUIRE(result.sizes == sizes_of(result.labels));
            REQUIRE(std::ranges::min(result.sizes) > 0);
            REQUIRE((fixed.empty() ? crossing_groups(groups, result.labels) == 0
                                   : keeps(fixed, result.labels)));
            REQUIRE(
                (!together || !fixed.empty() || count_crossing_copies(points, result.labels) == 0));
            auto const [least, most] = std::ranges::minmax(result.sizes);
            // A few new rows are drawn by lot, and each stratum may then round either way.
            bool const are_enrolled =
                !fixed.empty() && std::ranges::count(fixed, unassigned) <= std::ssize(shares);
            auto const classes =
                std::max<std::size_t>(1, std::set(strata.begin(), strata.end()).size());
            REQUIRE((result.sizes == part_sizes(points.rows(), shares) ||
                     (are_enrolled && most < least + 2 * classes) ||
                     ((!groups.empty() || together) && most <= least + 1) ||
                     !result.warnings.empty()));
            ++solved;
        } catch (InputError const& error) {
            REQUIRE_THAT(error.what(), ContainsSubstring("groups"));
        }
    }
    CHECK(solved > 250);
}

TEST_CASE("constraints past their limits are refused") {
    Codes pairs(20'002);
    for (std::size_t row = 0; row < pairs.size(); ++row) {
        pairs[row] = static_cast<std::int32_t>(row / 2);
    }
    CHECK_THROWS_WITH(check_split(pairs.size(), {.shares = folds(10'001), .groups = pairs}),
                      ContainsSubstring("at most 10000 parts"));
    CHECK_THROWS_WITH(check_split(pairs.size(), {.shares = folds(100), .strata = pairs}),
                      ContainsSubstring("10001 strata in 100 parts"));
}
