// The pieces of `refined`, each against a slow, obvious reference.
#include <stdexcept>

#include "geometry/distances.hpp"
#include "split/methods/refined/cutting.hpp"
#include "split/methods/refined/imbalance.hpp"
#include "split/methods/refined/swap_kernels.hpp"
#include "split/methods/refined/swap_search.hpp"
#include "support/catch.hpp"
#include "support/vector_targets.hpp"
#include "tables.hpp"

using namespace epitome;
using namespace epitome::detail;
using namespace epitome::test;

namespace {

/// A table with its problem and a random split of its units.
struct Case {
    Case(Matrix<float> table, std::vector<double> const& shares, Codes codes = {})
        : points(std::move(table)),
          groups(std::move(codes)),
          sizes(part_sizes(points.rows(), shares)),
          task{points, sizes, 0, 3},
          problem(task, {.shares = shares, .groups = groups}),
          order(problem.units().shuffled(0, {})),
          labels(problem.deal(order)) {}

    [[nodiscard]] Block block(std::span<Unit const> units, PointBlock const& landmarks = {}) const {
        Block measured;
        measured.load(problem, units, labels);
        measured.measure(problem, landmarks, points.rows(), [](double) {});
        return measured;
    }

    /// -vDv, where v is 1 on the part's rows, less its mean.
    [[nodiscard]] double energy(Part part) const {
        auto const of_rows = problem.units().labels_of_rows(labels);
        double const share = static_cast<double>(std::ranges::count(of_rows, part)) / points.rows();
        double sum = 0;
        for (std::size_t a = 0; a < points.rows(); ++a) {
            for (std::size_t b = 0; b < points.rows(); ++b) {
                sum -= ((of_rows[a] == part) - share) * ((of_rows[b] == part) - share) *
                       std::sqrt(squared_distance(points.row(a), points.row(b)));
            }
        }
        return sum;
    }

    Matrix<float> points;
    Codes groups;
    Sizes sizes;
    SplitTask task;
    Problem problem;
    std::vector<Unit> order;
    Labels labels;
};

}  // namespace

TEST_CASE("the scan finds the first best partner of the class on every vector target") {
    constexpr std::size_t size = 4 * panel_width;
    auto const part_count = GENERATE(2, 5, 16, 40);
    auto values = coarse_points(5, size, 1);  // with many ties
    auto const parts = skewed_codes(size, part_count, 1);
    auto const classes = skewed_codes(size, 3, 2);
    SwapArrays const arrays = {size, parts.data(), classes.data(), values.row(0).data()};
    for (std::int32_t swap_class = 0; swap_class <= 3; ++swap_class) {
        SwapOffer const offer = {swap_class,
                                 0.7F,
                                 values.row(1).data(),
                                 values.row(2).data(),
                                 static_cast<std::size_t>(part_count),
                                 values.row(3).data(),
                                 values.row(4).data()};
        std::size_t expected = size;
        float least = 0;
        for (std::size_t b = 0; b < size; ++b) {
            float const change = offer.weight * offer.field[b] - arrays.own_fields[b] +
                                 offer.gains[parts[b]] +
                                 offer.stiffnesses[parts[b]] * offer.distances[b];
            if (classes[b] == swap_class && change < least) {
                least = change;
                expected = b;
            }
        }
        test::on_every_vector_target([&] { CHECK(best_partner(arrays, offer) == expected); });
    }
}

TEST_CASE("a swap shifts two fields as the scalar loop does on every vector target") {
    constexpr std::size_t size = 2 * panel_width;
    auto const parts = skewed_codes(size, 4, 1);
    auto const before = gaussian_points(5, size, 2);  // own fields, two fields, two distances
    auto expected = before;
    for (std::size_t i = 0; i < size; ++i) {
        expected(1, i) += before(3, i) - before(4, i);
        expected(2, i) -= before(3, i) - before(4, i);
        if (parts[i] < 2) {
            expected(0, i) = parts[i] == 0 ? 0.3F * expected(1, i) : 1.7F * expected(2, i);
        }
    }
    test::on_every_vector_target([&] {
        auto after = before;
        shift_fields({size, parts.data(), nullptr, after.row(0).data()},
                     {0, 0.3F, after.row(1).data(), after.row(3).data()},
                     {1, 1.7F, after.row(2).data(), after.row(4).data()});
        CHECK((after == expected));
    });
}

TEST_CASE("cold sweeps lower the true objective until no swap of rows or groups helps") {
    Case table(gaussian_points(60, 3, 3), {3, 2, 1}, GENERATE(Codes(), skewed_codes(60, 40, 1)));
    std::vector<float> const weights = {1, 2, 5};
    auto const objective = [&] {
        return table.energy(0) + 2 * table.energy(1) + 5 * table.energy(2);
    };
    auto block = table.block(table.order);
    if (!table.groups.empty()) {
        block.weigh_distances();
    }
    SwapSearch search;
    search.start(block, weights);
    double last = objective();
    while (search.sweep(0) > 0) {
        block.store(table.labels);
        REQUIRE(objective() < last);
        last = objective();
    }
    for (Part part = 0; part < 3 && table.groups.empty(); ++part) {
        CHECK(search.energies()[part] == Approx(table.energy(part)).epsilon(1e-3));
    }
    for (Part& a : table.labels) {
        for (Part& b : table.labels) {
            std::swap(a, b);
            REQUIRE((a >= b || objective() > last - 1e-3));
            std::swap(a, b);
        }
    }
}

TEST_CASE("with every row a landmark, the field of earlier blocks is exact") {
    Case table(gaussian_points(90, 3, 4), {2, 1});
    Landmarks const landmarks(table.task, table.order, 90);
    REQUIRE(landmarks.points().size() == 90);
    // The first block's size is such that it leaves a part a fraction of a row ahead.
    auto const earlier = table.block(std::span(table.order).first(50), landmarks.points());
    auto block = table.block(std::span(table.order).subspan(50), landmarks.points());
    Imbalance imbalance(table.problem, landmarks);
    imbalance.count(earlier);
    PaddedMatrix fields;
    imbalance.fields_on(block, fields);
    SwapSearch search;
    search.start(block, std::vector<float>{1, 1});
    search.add_fields(fields);

    double const before = table.energy(0);
    double const believed_before = search.energies()[0];
    search.sweep(0);
    block.store(table.labels);
    REQUIRE(table.energy(0) < before);
    CHECK(search.energies()[0] - believed_before == Approx(table.energy(0) - before).epsilon(1e-3));
}

TEST_CASE("blocks hold every unit once, and cuts follow gaps") {
    constexpr std::size_t cluster = 150;
    constexpr std::size_t limit = 200;
    auto points = gaussian_points(8 * cluster, 3, 5);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            points(row, column) += (row / cluster >> column & 1) != 0 ? 50 : 0;
        }
    }
    Case table(points, {1, 1});
    auto const blocks =
        cut_into_blocks(table.problem.units(), table.order, limit, 0, {}, [](Execution const&) {});
    REQUIRE(blocks.size() == 8);
    for (auto const block : blocks) {
        std::ranges::sort(block);
        std::vector<Unit> expected(cluster);
        std::iota(expected.begin(), expected.end(), block.front() / cluster * cluster);
        CHECK(std::ranges::equal(block, expected));
    }
}
