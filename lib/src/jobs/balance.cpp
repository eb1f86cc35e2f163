#include "jobs/balance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace epitome::detail {
namespace {

/// Parts by features: the mean of the standardised values, without the columns' weights.
Matrix<double> standardised_means(EncodedTable const& table, LabelsView labels,
                                  std::span<std::size_t const> sizes) {
    Matrix<double> means(sizes.size(), table.features.size());
    for (std::size_t row = 0; row < labels.size(); ++row) {
        auto const sums = means.row(labels[row]);
        std::ranges::transform(sums, table.points.row(row), sums.begin(), std::plus<double>());
    }
    for (std::size_t part = 0; part < sizes.size(); ++part) {
        for (std::size_t j = 0; j < means.columns(); ++j) {
            means(part, j) /=
                static_cast<double>(sizes[part]) * table.columns[table.features[j].column].weight;
        }
    }
    return means;
}

}  // namespace

std::vector<FeatureBalance> balance_of(EncodedTable const& table, LabelsView labels,
                                       std::span<std::size_t const> sizes) {
    auto const& features = table.features;
    auto const means = standardised_means(table, labels, sizes);
    auto const share_of = [&](std::size_t part, std::size_t indicator) {
        auto const size = static_cast<double>(sizes[part]);
        auto const& feature = features[indicator];
        auto const rows = (feature.mean + feature.deviation * means(part, indicator)) * size;
        return std::abs(std::round(rows)) / size;
    };
    auto const mean_of = [&](std::size_t part, std::size_t j) {
        if (features[j].kind != Feature::Kind::value) {
            return share_of(part, j);
        }
        // A missing cell was encoded as 0, and the next feature says how many there are.
        bool const has_gaps = table.columns[features[j].column].missing > 0;
        double const present = has_gaps ? 1 - share_of(part, j + 1) : 1;
        return present > 0 ? features[j].mean + features[j].deviation * means(part, j) / present
                           : std::numeric_limits<double>::quiet_NaN();
    };
    std::vector<FeatureBalance> balances(features.size());
    for (std::size_t j = 0; j < features.size(); ++j) {
        balances[j].feature = j;
        for (std::size_t part = 0; part < sizes.size(); ++part) {
            balances[j].part_means.push_back(mean_of(part, j));
            balances[j].gap = std::max(balances[j].gap, std::abs(means(part, j)));
        }
    }
    std::ranges::stable_sort(
        balances, {}, [&](FeatureBalance const& entry) { return features[entry.feature].column; });
    return balances;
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
