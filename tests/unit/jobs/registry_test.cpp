#include <algorithm>
#include <cmath>
#include <numeric>

#include "epitome/jobs/median_job.hpp"
#include "epitome/median/registry.hpp"
#include "epitome/split/registry.hpp"
#include "epitome/split/score.hpp"
#include "support/catch.hpp"

using namespace epitome;

namespace {

CorrespondenceSet three_rankings() {
    return CorrespondenceSet::from_rows({{0, 1, 2}, {0, 1, 2}, {1, 0, 2}});
}

MedianResult judged(Correspondence const& answer, std::string const& distance = "hamming") {
    return median(three_rankings(),
                  {.method = "mine",
                   .distance = distance,
                   .own_method = [&](auto const&, auto const&) { return answer; }});
}

Split judged_split(Labels const& answer, SplitOptions options = {}) {
    options.own_method = [&](auto, auto, auto const&) { return answer; };
    return split(Matrix<float>(4, 1), options);
}

}  // namespace

TEST_CASE("an added median method goes by its name, and the library measures its answer") {
    add_median_method("last input", [](CorrespondenceSet const& inputs, MedianOptions const&) {
        auto const last = inputs[inputs.size() - 1];
        return Correspondence(last.begin(), last.end());
    });
    auto const result = median(three_rankings(), {.method = "last input"});
    CHECK(result.sod == 4);
    CHECK(result.lower_bound == 2);
    CHECK_FALSE(result.optimal);
    CHECK(std::ranges::count(median_method_names(), "last input") == 1);
    CHECK_THROWS_AS(add_median_method("Set_Median", {}), InputError);
}

TEST_CASE("an answer that is no correspondence is refused") {
    CHECK(judged({0, 1, 2}).optimal);
    CHECK(judged({0, 1, unmatched}).sod == 5);
    CHECK_THROWS_WITH(judged({0, 1}), ContainsSubstring("2 images for 3 sources"));
    CHECK_THROWS_WITH(judged({0, 0, 2}), ContainsSubstring("twice"));
    CHECK_THROWS_WITH(judged({0, 1, 3}), ContainsSubstring("none of the 3 targets"));
    CHECK_THROWS_AS(judged({0, 1, unmatched}, "kendall"), InputError);
}

TEST_CASE("an added distance gets the data that its traits ask for") {
    auto const factory = [](CorrespondenceSet const&, MedianOptions const& options) {
        return DistanceFunctions{
            [heights = options.attributes](CorrespondenceView a, CorrespondenceView b) {
                return std::transform_reduce(
                    a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                    [&](Element x, Element y) { return std::abs(heights(x, 0) - heights(y, 0)); });
            }};
    };
    add_distance("height", factory, {.needs_attributes = true});
    PairList const straight = {{"a", "x"}, {"b", "y"}};
    PairList const crossed = {{"a", "y"}, {"b", "x"}};
    MedianRequest request{
        {.inputs = {{"1", straight}, {"2", straight}, {"3", crossed}},
         .attributes = NamedAttributes{"heights", Matrix<double>({1, 11}, 2, 1), {"x", "y"}}}};
    CHECK_THROWS_WITH(run_median(request), ContainsSubstring("attribute or height"));
    request.options.distance = "height";
    CHECK(run_median(request).result.sod == 20);
}

TEST_CASE("an added split method and an added measure go by their names") {
    add_split_method("in order",
                     [](Points, std::span<std::size_t const> sizes, SplitOptions const&) {
                         Labels labels;
                         for (Part part = 0; part < std::ssize(sizes); ++part) {
                             labels.insert(labels.end(), sizes[part], part);
                         }
                         return labels;
                     });
    add_measure("first part", "the part of row 0",
                [](Points, LabelsView labels) { return labels.front() + 0.5; });
    Matrix<float> const points(4, 1);
    auto const labels = split(points, {.shares = {3, 1}, .method = "in order"}).labels;
    CHECK(labels == Labels{0, 0, 0, 1});
    CHECK(score(points, labels, {.measures = {"first part"}}).at("first part").value == 0.5);
    std::vector<std::int32_t> const groups = {0, 0, 1, 1};
    CHECK_THROWS_AS(split(points, {.method = "in order", .groups = groups}), InputError);
}

TEST_CASE("labels that are no split, or that break a constraint, are refused") {
    CHECK(judged_split({0, 1, 1, 0}).warnings.empty());
    CHECK(judged_split({0, 1, 1, 1}).warnings.size() == 1);
    CHECK_THROWS_WITH(judged_split({0, 1, 1}), ContainsSubstring("3 labels for 4 rows"));
    CHECK_THROWS_WITH(judged_split({0, 1, 2, 0}), ContainsSubstring("into part 2"));
    CHECK_THROWS_WITH(judged_split({0, 0, 0, 0}), ContainsSubstring("part 1 without rows"));
    std::vector<std::int32_t> const groups = {0, 0, 1, 1};
    CHECK_THROWS_WITH(judged_split({0, 1, 1, 0}, {.groups = groups}),
                      ContainsSubstring("divided the group"));
    Labels const fixed = {1, unassigned, unassigned, unassigned};
    CHECK_THROWS_WITH(judged_split({0, 1, 1, 0}, {.fixed = fixed}),
                      ContainsSubstring("fixed row 0"));
}
