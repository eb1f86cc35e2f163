#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "epitome/core/random.hpp"
#include "score/measures/distance_matrix.hpp"
#include "score/measures/measures.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t max_sample = 1024;

/// The spread between the parts over its expected value. `within` is the sum over the parts of
/// their inner distances divided by their size.
double pooled_ratio(double all, double within, std::size_t rows, std::size_t parts) {
    auto const n = static_cast<double>(rows);
    return all > 0 ? (1 - n * within / all) * (n - 1) / static_cast<double>(parts - 1) : 0;
}

/// The sizes shrunk to a sample. Leaving out the parts that do not fit only widens the
/// distribution under chance, which makes the test cautious.
std::vector<std::size_t> sizes_of_sample(Splits const& splits) {
    if (splits.rows() <= max_sample) {
        return splits.sizes;
    }
    constexpr std::size_t least_size = 4;
    std::vector<std::size_t> sizes;
    std::size_t total = 0;
    for (auto const size : splits.sizes) {
        if (total < max_sample) {
            auto const shrunk = std::max(least_size, size * (max_sample - 1) / splits.rows());
            sizes.push_back(std::min(size, shrunk));
            total += sizes.back();
        }
    }
    return sizes;
}

double sum_within(MatrixView<float> distance, std::span<Row const> rows) {
    double sum = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (Row const other : rows.first(i)) {
            sum += distance(rows[i], other);
        }
    }
    return 2 * sum;
}

std::vector<double> ratios_by_chance(Splits const& splits, std::span<std::size_t const> sizes) {
    Random random(derive_key(splits.seed, "energy test"));
    std::vector<Row> rows(splits.rows());
    std::iota(rows.begin(), rows.end(), 0);
    random.shuffle(rows);
    rows.resize(std::reduce(sizes.begin(), sizes.end()));

    auto const distance = distance_matrix(gather(splits.points, rows));
    std::iota(rows.begin(), rows.end(), 0);
    double const all = sum_within(distance, rows);

    std::vector<double> ratios(energy_test_shuffles);
    for (double& ratio : ratios) {
        random.shuffle(rows);
        double within = 0;
        std::span<Row const> rest = rows;
        for (auto const size : sizes) {
            within += sum_within(distance, rest.first(size)) / static_cast<double>(size);
            rest = rest.subspan(size);
        }
        ratio = pooled_ratio(all, within, rows.size(), sizes.size());
    }
    return ratios;
}

}  // namespace

void add_p_value(std::size_t as_uneven, Figures& figures) {
    constexpr double shuffles = energy_test_shuffles;
    figures.values.push_back(static_cast<double>(as_uneven + 1) / (shuffles + 1));
    // Held short of 1, where the shuffles would seem to leave no doubt.
    double const p = std::min(figures.values.front(), 1 - 1 / shuffles);
    figures.standard_error = std::sqrt(p * (1 - p) / shuffles);
}

Figures energy_test(Splits const& splits, SharedPasses& passes) {
    if (!splits.piece_of_row.empty()) {
        return energy_test_of_groups(splits);
    }
    auto const sizes = sizes_of_sample(splits);
    auto const by_chance = ratios_by_chance(splits, sizes);
    auto const total = total_of(passes.energies().batches);
    double const all = sum_of_all_distances(splits, total);

    Figures figures;
    for (std::size_t split = 0; split < splits.count(); ++split) {
        double within = 0;
        for (auto slot = split * splits.parts(); slot < (split + 1) * splits.parts(); ++slot) {
            within += total[EnergySums::within(slot)] / splits.size_of_slot(slot);
        }
        constexpr double rounding = 1e-9;  // A tie must count, whatever the order of its sums.
        double const seen = pooled_ratio(all, within, splits.rows(), splits.parts()) - rounding;
        add_p_value(std::ranges::count_if(by_chance, [&](double r) { return r >= seen; }), figures);
    }
    figures.sample = fmt::format("{} random splits of {} rows", energy_test_shuffles,
                                 std::reduce(sizes.begin(), sizes.end()));
    return figures;
}

}  // namespace epitome::detail
