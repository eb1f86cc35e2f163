#include "score/balance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"

namespace epitome::detail {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// The sums of one feature's encoded values, and of their squares, over some rows.
struct PowerSums {
    double values = 0;
    double squares = 0;
};

/// Recovers a feature's figures in its column's unit. `sums` has an entry for each feature.
FeatureSummary summary_of(EncodedTable const& table, std::size_t j, std::span<PowerSums const> sums,
                          std::size_t rows) {
    auto const& feature = table.features[j];
    auto const& column = table.columns[feature.column];
    auto const size = static_cast<double>(rows);
    auto const marked_by = [&](std::size_t indicator) {
        auto const& marks = table.features[indicator];
        return std::abs(std::round(marks.mean * size +
                                   marks.deviation * sums[indicator].values / column.weight));
    };
    if (feature.kind != Feature::Kind::value) {
        double const share = marked_by(j) / size;
        return {static_cast<std::size_t>(marked_by(j)), share, std::sqrt(share * (1 - share))};
    }
    // A missing cell was encoded as 0, and the next feature says how many there are.
    double const present = column.missing > 0 ? size - marked_by(j + 1) : size;
    if (present == 0) {
        return {0, unknown, unknown};
    }
    constexpr double rounding = 1e-10;
    double const unit = feature.deviation / column.weight;
    double const mean = sums[j].values / present;
    double const scatter = sums[j].squares - present * mean * mean;
    double const variance = scatter > rounding * sums[j].squares ? scatter / (present - 1) : 0;
    return {static_cast<std::size_t>(present), feature.mean + unit * mean,
            present > 1 ? unit * std::sqrt(variance) : unknown};
}

/// The largest difference of two parts' means over the root mean square of their own deviations.
/// Parts without a mean are passed over. Of very many, only the lowest and the highest are paired.
double standardised_difference(FeatureBalance const& entry, double scale) {
    constexpr std::size_t most_paired = 32;
    auto parts = entry.parts;
    std::erase_if(parts, [](auto const& part) { return std::isnan(part.mean); });
    std::ranges::sort(parts, {}, [](auto const& part) { return part.mean; });
    std::size_t const paired = std::min(most_paired, parts.size());
    double largest = unknown;
    for (auto const& low : std::span(parts).first(paired)) {
        for (auto const& high : std::span(parts).last(paired)) {
            double const one = std::isnan(low.deviation) ? high.deviation : low.deviation;
            double const other = std::isnan(high.deviation) ? one : high.deviation;
            double const variance = (std::pow(one / scale, 2) + std::pow(other / scale, 2)) / 2;
            largest = std::fmax(
                largest, (high.mean - low.mean) /
                             (variance > 0 ? scale * std::sqrt(variance) : entry.whole.deviation));
        }
    }
    return largest;
}

double sum_of_squared_differences(std::span<FeatureBalance const> balance) {
    double sum = 0;
    for (auto const& entry : balance) {
        sum += entry.difference * entry.difference;
    }
    return sum;
}

}  // namespace

std::vector<FeatureBalance> balance_of(EncodedTable const& table, LabelsView labels) {
    auto const& features = table.features;
    auto const sizes = sizes_of(labels);
    Matrix<PowerSums> sums(sizes.size(), features.size());
    for (std::size_t row = 0; row < labels.size(); ++row) {
        auto const values = table.points.row(row);
        auto const of_part = sums.row(labels[row]);
        for (std::size_t j = 0; j < values.size(); ++j) {
            of_part[j].values += values[j];
            of_part[j].squares += double{values[j]} * values[j];
        }
    }
    // The encoded values add up to 0 over the whole table, but for rounding.
    std::vector<PowerSums> totals(features.size());
    std::vector<FeatureBalance> balances(features.size());
    for (std::size_t j = 0; j < features.size(); ++j) {
        auto& entry = balances[j] = {.feature = j};
        double const weight = table.columns[features[j].column].weight;
        for (std::size_t part = 0; part < sizes.size(); ++part) {
            entry.parts.push_back(summary_of(table, j, sums.row(part), sizes[part]));
            entry.gap = std::max(entry.gap, std::abs(sums(part, j).values) /
                                                (static_cast<double>(sizes[part]) * weight));
            totals[j].squares += sums(part, j).squares;
        }
        entry.whole = summary_of(table, j, totals, labels.size());
        entry.difference = standardised_difference(entry, features[j].deviation);
    }
    std::ranges::stable_sort(
        balances, {}, [&](FeatureBalance const& entry) { return features[entry.feature].column; });
    return balances;
}

ChanceComparison compare_with_chance(EncodedTable const& table, Shuffler const& shuffler,
                                     ScoreOptions const& options,
                                     std::span<FeatureBalance> balance) {
    constexpr std::size_t budget = 100'000'000;  // of cells visited
    constexpr std::size_t cells_per_shuffled_row = 10;
    constexpr double rounding = 1e-6;  // A tie must count, whatever the order of its sums.
    auto const cost = table.points.rows() * (table.points.columns() + cells_per_shuffled_row);
    ChanceComparison chance{.draws = std::clamp<std::size_t>(budget / cost, 5, 199)};
    double const seen = sum_of_squared_differences(balance);
    Random random(derive_key(options.seed, "balance"));
    for (std::size_t draw = 0; draw < chance.draws; ++draw) {
        auto labels = shuffler.draw(random);
        auto const drawn = balance_of(table, labels);
        for (std::size_t i = 0; i < drawn.size(); ++i) {
            balance[i].random_difference = balance[i].random_difference.value_or(0) +
                                           drawn[i].difference / static_cast<double>(chance.draws);
        }
        double const sum = sum_of_squared_differences(drawn);
        chance.as_even += sum <= seen * (1 + rounding) ? 1 : 0;
        chance.as_uneven += sum >= seen * (1 - rounding) ? 1 : 0;
        if (draw == 0) {
            chance.example = std::move(labels);
        }
        report_progress(options.execution, 1);
    }
    return chance;
}

std::size_t count_crossing_groups(std::span<std::int32_t const> groups, LabelsView labels) {
    constexpr Part several = -2;
    Labels part_of_group(std::ranges::max(groups) + 1, unassigned);
    for (std::size_t row = 0; row < groups.size(); ++row) {
        auto& part = part_of_group[groups[row]];
        part = part == unassigned || part == labels[row] ? labels[row] : several;
    }
    return std::ranges::count(part_of_group, several);
}

double largest_stratum_error(std::span<std::int32_t const> strata, LabelsView labels,
                             std::span<std::size_t const> sizes) {
    std::vector<Labels> labels_by_stratum(std::ranges::max(strata) + 1);
    for (std::size_t row = 0; row < strata.size(); ++row) {
        labels_by_stratum[strata[row]].push_back(labels[row]);
    }
    double largest = 0;
    std::vector<double> counts(sizes.size());
    for (auto const& members : labels_by_stratum) {
        for (auto const part : members) {
            ++counts[part];
        }
        for (std::size_t part = 0; part < sizes.size(); ++part) {
            auto const share = static_cast<double>(members.size() * sizes[part]) /
                               static_cast<double>(labels.size());
            largest = std::max(largest, std::abs(std::exchange(counts[part], 0) - share));
        }
    }
    return largest;
}

}  // namespace epitome::detail
