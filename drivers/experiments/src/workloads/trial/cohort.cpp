#include "workloads/trial/cohort.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "epitome/core/random.hpp"
#include "epitome/jobs/table_options.hpp"
#include "settings/option_keys.hpp"
#include "workloads/bytes.hpp"
#include "workloads/stored_cells.hpp"

namespace epitome::experiments {
namespace {

/// Standardises each column again, as `split` would if it were given these rows alone.
void standardise(Matrix<float>& points, std::span<double const> weights) {
    auto const rows = static_cast<double>(points.rows());
    for (std::size_t j = 0; j < points.columns(); ++j) {
        double mean = 0;
        for (std::size_t i = 0; i < points.rows(); ++i) {
            mean += points(i, j);
        }
        mean /= rows;
        double square = 0;
        for (std::size_t i = 0; i < points.rows(); ++i) {
            square += (points(i, j) - mean) * (points(i, j) - mean);
        }
        double const factor = square > 0 ? weights[j] / std::sqrt(square / rows) : 0;
        for (std::size_t i = 0; i < points.rows(); ++i) {
            points(i, j) = static_cast<float>((points(i, j) - mean) * factor);
        }
    }
}

}  // namespace

DataSet load_population(Settings const& instance) {
    auto selection = request_from<Selection>(instance);
    auto const table = table_of(instance, selection);
    auto const outcomes = outcomes_in(table, instance);
    selection.ignore.push_back(instance.text("outcome"));
    std::vector<Message> warnings;
    auto const encoded = encode(table, selection, warnings);
    std::vector const values(encoded.points.values().begin(), encoded.points.values().end());
    std::vector<double> weights;
    weights.reserve(encoded.features.size());
    for (auto const& feature : encoded.features) {
        weights.push_back(encoded.columns[feature.column].weight);
    }
    return {to_bytes(values, weights, outcomes, encoded.groups, encoded.strata),
            std::move(warnings)};
}

Cohort draw_cohort(Settings const& instance, std::string_view population, std::uint64_t seed) {
    if (!instance.has("files")) {
        instance.reject("files", "a trial needs 'files', a table with an 'outcome'");
    }
    Cohort all;
    std::vector<float> values;
    std::vector<double> weights;
    from_bytes(population, values, weights, all.outcomes, all.groups, all.strata);
    bool const has_groups = !all.groups.empty();
    char const* const key = has_groups ? "clusters" : "n";
    if (instance.has(has_groups ? "n" : "clusters") || !instance.has(key)) {
        instance.reject(key, "give 'n', or else 'clusters' with a 'group'");
    }

    // A unit is a row or a cluster. Those whose place in a shuffle is below the count are drawn.
    std::vector<std::int32_t> place(has_groups ? std::ranges::max(all.groups) + 1
                                               : all.outcomes.size());
    auto const count = instance.integer(key);
    if (count > std::ssize(place)) {
        instance.reject(key, fmt::format("cannot draw {} of {}", count, place.size()));
    }
    std::iota(place.begin(), place.end(), 0);
    Random(seed).shuffle(place);
    Cohort cohort;
    std::vector<float> drawn;
    for (std::size_t row = 0; row < all.outcomes.size(); ++row) {
        if (auto const own = place[has_groups ? all.groups[row] : row]; own < count) {
            auto const cells = std::span(values).subspan(row * weights.size(), weights.size());
            drawn.insert(drawn.end(), cells.begin(), cells.end());
            cohort.outcomes.push_back(all.outcomes[row]);
            if (has_groups) {
                cohort.groups.push_back(own);
            }
            if (!all.strata.empty()) {
                cohort.strata.push_back(all.strata[row]);
            }
        }
    }
    cohort.covariates = {std::move(drawn), cohort.outcomes.size(), weights.size()};
    standardise(cohort.covariates, weights);
    return cohort;
}

}  // namespace epitome::experiments
