#include <numbers>
#include <stdexcept>
#include <thread>

#include "definitions.hpp"
#include "epitome/median/distance.hpp"
#include "median/check_options.hpp"
#include "support/catch.hpp"

using namespace epitome;
using namespace epitome::test;

namespace {

/// Every method and variant that takes the distance at small sizes.
std::vector<MedianOptions> all_ways(MedianCase const& given, std::string const& name) {
    std::vector ways = {given.options(name, "set-median"), given.options(name, "evolutionary"),
                        given.options(name, "evolutionary")};
    ways.back().evolutionary.variant = "paper";
    if (name != "structure") {
        ways.push_back(given.options(name, "minimisation"));
    }
    if (name.starts_with("hamming")) {
        ways.push_back(given.options(name, "minimisation-dense"));
        ways.push_back(given.options(name, "minimisation-hungarian"));
    }
    return ways;
}

CorrespondenceSet reversed(CorrespondenceSet const& inputs) {
    Matrix<Element> images(inputs.size(), inputs.sources());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        std::ranges::copy(inputs[k], images.row(inputs.size() - 1 - k).begin());
    }
    return {images, inputs.targets(), {inputs.weights().rbegin(), inputs.weights().rend()}};
}

/// Hamming's distance, with both optional members.
struct FullDistance {
    int* means;
    int* swaps;

    double operator()(CorrespondenceView a, CorrespondenceView b) const {
        return differing_entries(a, b);
    }

    Correspondence weighted_mean(CorrespondenceView a, CorrespondenceView b, double share) const {
        ++*means;
        auto const nearer = share < 0.5 ? a : b;
        return {nearer.begin(), nearer.end()};
    }

    int swap_change(CorrespondenceView a, CorrespondenceView b, std::size_t i,
                    std::size_t j) const {
        ++*swaps;
        return (a[j] != b[i]) + (a[i] != b[j]) - (a[i] != b[i]) - (a[j] != b[j]);
    }
};

static_assert(HasWeightedMean<FullDistance> && HasSwapChange<FullDistance>);
static_assert(!CorrespondenceDistance<MedianOptions>);

}  // namespace

TEST_CASE("every figure of every method agrees with enumeration") {
    auto const name = GENERATE(from_range(defined_distances()));
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        auto const given = varied_case(name, seed % 2 == 0 ? 5 : 4, 1 + seed % 7, seed);
        auto const sod = [&](CorrespondenceView f) { return defined_sod(given, name, f); };
        double const optimum = least_by_enumeration(given.inputs, sod);
        double set_median_sod = HUGE_VAL;
        for (std::size_t k = 0; k < given.inputs.size(); ++k) {
            set_median_sod = std::min(set_median_sod, sod(given.inputs[k]));
        }
        for (auto const& options : all_ways(given, name)) {
            CAPTURE(name, seed, options.method, options.evolutionary.variant);
            auto const result = median(given.inputs, options);
            REQUIRE(fits(given.inputs, result.correspondence));
            REQUIRE(result.method == options.method);
            REQUIRE(result.sod == Approx(sod(result.correspondence)));
            REQUIRE(result.set_median_sod == Approx(set_median_sod));
            REQUIRE(result.sod <= result.set_median_sod);
            REQUIRE(result.lower_bound <= optimum + 1e-9);
            REQUIRE((name == "structure" || result.lower_bound == Approx(optimum)));
            REQUIRE(result.optimal == (result.sod == result.lower_bound));
            REQUIRE((result.optimal || !options.method.starts_with("minimisation")));
            REQUIRE(result.distances.back() ==
                    Approx(defined_distance(given, name, result.correspondence,
                                            given.inputs[given.inputs.size() - 1])));
        }
    }
}

TEST_CASE("a pair is certain only if every optimum has it, and under kendall whenever it does") {
    auto const name = GENERATE(as<std::string>{}, "hamming", "kendall");
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        auto const given = varied_case(name, 5, 2 + seed % 5, seed);
        auto const result =
            median(given.inputs, given.options(name, name == "kendall" ? "" : "set-median"));
        for (std::size_t x = 0; x < given.inputs.sources(); ++x) {
            double const without = least_by_enumeration(given.inputs, [&](auto const& f) {
                return f[x] == result.correspondence[x] ? 1e9 : defined_sod(given, name, f);
            });
            REQUIRE((!result.certain[x] || without > result.lower_bound));
            REQUIRE((result.certain[x] || without == result.lower_bound || name != "kendall"));
        }
    }
}

TEST_CASE("neither the order of the inputs nor the threads change a result") {
    auto const name = GENERATE(from_range(defined_distances()));
    for (auto const& [n, m] : {std::pair(9, 6), std::pair(10, 7), std::pair(18, 120)}) {
        auto const given = varied_case(name, n, m, n + m + 1);
        for (auto options : all_ways(given, name)) {
            CAPTURE(name, n, options.method, options.evolutionary.variant);
            options.evolutionary.iterations = 2;
            auto const first = median(given.inputs, options);
            options.execution.threads = 3;
            auto const second = median(reversed(given.inputs), options);
            REQUIRE(first.correspondence == second.correspondence);
            REQUIRE(first.sod == second.sod);
            REQUIRE(first.lower_bound == second.lower_bound);
        }
    }
}

TEST_CASE("inputs with no sources, no pairs or no differences have an SOD of 0") {
    auto const name = GENERATE(from_range(defined_distances()));
    std::vector<MedianCase> cases = {{{{3, 0}, 0}, {}, {}, {0, 2}}, median_case(6, 4, 1, {0})};
    if (takes_partial(name)) {
        cases.push_back(median_case(6, 4, 1, {0, 1}));
    }
    for (auto const& given : cases) {
        for (auto const& options : all_ways(given, name)) {
            auto const result = median(given.inputs, options);
            CHECK(result.sod == 0);
            CHECK(result.optimal);
        }
    }
}

TEST_CASE("the method is minimisation unless the distance has none at this size") {
    auto const method = [](std::string const& name, std::size_t n) {
        auto const given = median_case(n, 3, 1);
        return median(given.inputs, given.options(name)).method;
    };
    CHECK(method("hamming", 21) == "minimisation");
    CHECK(method("attribute", 21) == "minimisation");
    CHECK(method("kendall", 20) == "minimisation");
    CHECK(method("kendall", 21) == "minimisation");
    CHECK(method("structure", 3) == "evolutionary");
    CHECK_FALSE(has_exact_method("footrule", 10'001, 10'001));
}

TEST_CASE("under a time limit the default method is exact only where that is quick") {
    auto const method = [](std::string const& name, std::size_t n) {
        MedianOptions const options = {.distance = name, .evolutionary = {.time_limit = 0.01}};
        return median(uniform_correspondences(n, 3, 1), options).method;
    };
    CHECK(method("footrule", 30) == "minimisation");
    CHECK(method("footrule", 1001) == "evolutionary");
    CHECK(method("hamming", 1001) == "minimisation");
}

TEST_CASE("where targets share attributes, the exact median is an optimum with the most votes") {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        std::size_t const sources = 3 + seed % 3;
        std::size_t const targets = 3 + seed / 3 % 3;
        std::vector<Element> images;
        std::size_t const count = 1 + seed % 4;
        for (std::size_t k = 0; k < count; ++k) {
            auto const order =
                uniform_correspondences(std::max(sources, targets), 1, random.bits());
            for (Element const image : order[0].first(sources)) {
                bool const is_kept =
                    std::cmp_less(image, targets) && (seed % 5 < 3 || random.below(4) > 0);
                images.push_back(is_kept ? image : unmatched);
            }
        }
        CorrespondenceSet const inputs({images, count, sources}, targets);
        Matrix<double> values(targets, 1);
        std::ranges::generate(values.values(),
                              [&] { return 0.1 * static_cast<double>(random.below(3)); });
        constexpr double unmatched_cost = 0.37;
        auto const cost_of = [&](std::size_t source, Element b) {
            double sum = 0;
            for (std::size_t k = 0; k < count; ++k) {
                Element const a = inputs[k][source];
                if (a != b) {
                    sum += a == unmatched || b == unmatched ? unmatched_cost
                                                            : std::abs(values(a, 0) - values(b, 0));
                }
            }
            return sum;
        };
        // The SOD first, then the votes of those pairs that lower it.
        auto const rank = [&](CorrespondenceView f) {
            double sum = 0;
            for (std::size_t source = 0; source < sources; ++source) {
                sum += 1e6 * cost_of(source, f[source]);
                bool const lowers = cost_of(source, f[source]) < cost_of(source, unmatched) - 1e-9;
                for (std::size_t k = 0; lowers && k < count; ++k) {
                    sum -= inputs[k][source] == f[source] ? 1 : 0;
                }
            }
            return sum;
        };
        auto const found = median(
            inputs,
            {.distance = "attribute", .attributes = values, .unmatched_cost = unmatched_cost});
        CAPTURE(seed);
        REQUIRE(rank(found.correspondence) <= least_by_enumeration(inputs, rank) + 1e-3);
    }
}

TEST_CASE("the default unmatched cost is half the largest distance, however many threads find it") {
    constexpr std::size_t corners = 601;
    Matrix<double> polygon(corners, 2);
    for (std::size_t i = 0; i < corners; ++i) {
        double const angle = 2 * std::numbers::pi * static_cast<double>(i) / corners;
        polygon(i, 0) = std::cos(angle);
        polygon(i, 1) = std::sin(angle);
    }
    Matrix<Element> images(4, corners, unmatched);
    images(0, 0) = 0;
    CorrespondenceSet const inputs(images, corners);
    MedianOptions options = {
        .method = "set-median", .distance = "attribute", .attributes = polygon};
    for (int const threads : {1, 3}) {
        options.execution.threads = threads;
        CHECK(std::abs(median(inputs, options).sod - std::cos(std::numbers::pi / (2 * corners))) <
              1e-12);
    }
    options.unmatched_cost = 2;
    CHECK(median(inputs, options).sod == 2);
    options.unmatched_cost = 0.999;
    CHECK_THROWS_WITH(median(inputs, options), ContainsSubstring("at least 0.99999"));
}

TEST_CASE("under a minimum of votes the bound is still the least SOD") {
    auto const inputs = CorrespondenceSet::from_rows({{0, 1}, {0, unmatched}, {0, unmatched}});
    auto const result = median(inputs, {.min_votes = 1});
    CHECK(result.correspondence == Correspondence{0, 1});
    CHECK(result.votes == std::vector<Weight>{3, 1});
    CHECK(result.optimal);
    CHECK(result.sod == 2);
    CHECK(result.lower_bound == 1);
}

TEST_CASE("options that do not fit get a message that names the cause") {
    auto const full = median_case(30, 3, 1);
    auto const partial = median_case(30, 3, 1, {0.3, 0.1});
    auto const refuses = [](MedianCase const& given, MedianOptions const& options,
                            char const* cause) {
        CHECK_THROWS_AS(median(given.inputs, options), InputError);
        CHECK_THROWS_WITH(median(given.inputs, options), ContainsSubstring(cause));
    };
    refuses(full, {.distance = "kendal"}, "did you mean 'kendall'");
    refuses(full, {.method = "evolutionery"}, "did you mean 'evolutionary'");
    refuses(partial, {.distance = "kendall"}, "input 1 leaves 3 of the 30 sources unmatched");
    refuses(partial, {.distance = "footrule"}, "needs complete rankings");
    refuses(full, full.options("structure", "minimisation"), "no exact median");
    refuses(full, full.options("footrule", "minimisation-dense"),
            "only with the distances hamming");
    refuses(full, {.distance = "kendall", .min_votes = 2}, "a minimum of votes goes only");
    refuses(full, {.method = "set-median", .min_votes = 2}, "needs the method minimisation");
    refuses(full, {.distance = "structure", .source_graph = EdgeList{}}, "target graph is missing");
    refuses(full, {.distance = "attribute"}, "needs a table of attributes");
    refuses(full, {.lambda = -1}, "lambda must be");
    refuses(full, {.evolutionary = {.omega = 4}}, "omega must be 1, 2 or 3");
    refuses(full, {.evolutionary = {.time_limit = NAN}}, "time limit");

    auto faulty = partial;
    faulty.target_graph.emplace_back(2, 30);
    refuses(faulty, faulty.options("structure"), "edge (2, 30), but there are 30 targets");
    auto cheap = faulty.options("attribute");
    cheap.unmatched_cost = 0.01;
    refuses(faulty, cheap, "half the largest distance");
    faulty.attributes(4, 1) = NAN;
    refuses(faulty, faulty.options("attribute"), "row 5 of the attributes");
    faulty.attributes = {29, 2};
    refuses(faulty, faulty.options("attribute"), "29 rows, but there are 30 targets");
}

TEST_CASE("a user's distance needs one call operator, and one thread calls it") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        auto const given = varied_case("hamming", 7, 5, seed);
        bool well_called = true;
        auto const distance = [&, caller = std::this_thread::get_id()](CorrespondenceView a,
                                                                       CorrespondenceView b) {
            well_called &=
                std::this_thread::get_id() == caller && fits(given.inputs, {a.begin(), a.end()});
            return differing_entries(a, b);
        };
        auto const exact = median(given.inputs);
        auto const result = median(given.inputs, distance, {.execution = {.threads = 1}});
        CHECK(well_called);
        CHECK(result.method == "evolutionary");
        CHECK(result.sod == exact.sod);
        CHECK(result.lower_bound > 0);
        CHECK(result.lower_bound <= exact.sod);
        CHECK(median(given.inputs, distance, {.method = "set-median"}).sod == exact.set_median_sod);
    }
}

TEST_CASE("a user's weighted mean and incremental SOD are used") {
    auto const inputs = uniform_correspondences(12, 6, 1);
    int means = 0;
    int swaps = 0;
    auto const result = median(inputs, FullDistance{&means, &swaps}, {.execution = {.threads = 1}});
    CHECK(means > 0);
    CHECK(swaps > 0);
    CHECK(result.sod <= 1.02 * median(inputs).sod);
}

TEST_CASE("what a user's distance throws comes through, and nonsense is refused") {
    auto const inputs = uniform_correspondences(300, 8, 1);
    auto const throwing = [](CorrespondenceView, CorrespondenceView) -> double {
        throw std::domain_error("mine");
    };
    CHECK_THROWS_AS(median(inputs, throwing, {.execution = {.threads = 2}}), std::domain_error);
    CHECK_THROWS_WITH(median(inputs, [](auto, auto) { return NAN; }),
                      ContainsSubstring("returned"));
    CHECK_THROWS_WITH(median(inputs, differing_entries, {.method = "minimisation"}),
                      ContainsSubstring("no exact median"));
    CHECK_THROWS_WITH(median(inputs, differing_entries, {.lambda = 2}),
                      ContainsSubstring("holds its own data"));

    struct BadMean {
        double operator()(CorrespondenceView a, CorrespondenceView b) const {
            return differing_entries(a, b);
        }
        Correspondence weighted_mean(CorrespondenceView a, CorrespondenceView, double) const {
            return Correspondence(a.size());
        }
    };
    CHECK_THROWS_WITH(median(inputs, BadMean{}, {.evolutionary = {.variant = "paper"}}),
                      ContainsSubstring("weighted mean must be one-to-one"));
}

TEST_CASE("progress rises to 1, and a report may cancel") {
    auto const name = GENERATE(from_range(defined_distances()));
    auto const given = median_case(12, 5, 1, {0.7});
    for (auto options : all_ways(given, name)) {
        CAPTURE(name, options.method);
        std::vector<double> shares;
        options.execution.on_progress = [&](double share) { shares.push_back(share); };
        std::ignore = median(given.inputs, options);
        REQUIRE(std::ranges::is_sorted(shares, [](double a, double b) { return a < b - 1e-9; }));
        REQUIRE(shares.back() == 1);
        options.execution.on_progress = [](double) { throw std::domain_error("stop"); };
        CHECK_THROWS_AS(median(given.inputs, options), std::domain_error);
    }
}
