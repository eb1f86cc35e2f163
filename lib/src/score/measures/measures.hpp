/// The measures that `score` lists by name, each with the same signature.
#pragma once

#include <algorithm>
#include <optional>

#include "score/measures/divergences.hpp"
#include "score/measures/energy.hpp"

namespace epitome::detail {

/// The passes over the table that several measures share, each made when first needed.
class SharedPasses {
public:
    explicit SharedPasses(Splits const& splits) : splits_(splits) {}

    MergedRows const& merged() { return merged_ ? *merged_ : merged_.emplace(splits_); }
    EnergySums const& energies() {
        if (!energies_) {
            constexpr std::size_t max_projected_rows = 16'000'000;
            auto const directions =
                std::clamp<std::size_t>(max_projected_rows / splits_.rows(), 32, 256);
            energies_ = has_exact_energy(splits_) ? exact_energy_sums(splits_, merged())
                                                  : projected_energy_sums(splits_, directions);
        }
        return *energies_;
    }
    QuerySums const& densities() {
        return densities_ ? *densities_ : densities_.emplace(density_sums(splits_, merged()));
    }

private:
    Splits const& splits_;
    std::optional<MergedRows> merged_;
    std::optional<EnergySums> energies_;
    std::optional<QuerySums> densities_;
};

/// The greatest distance, in standard deviations, from a part's mean of a column to the table's.
[[nodiscard]] Figures mean_gap(Splits const& splits, SharedPasses& passes);

/// The criterion that HMP lowers: the mean distance from a row of one part to the nearest row of
/// another, averaged over all ordered pairs of parts. Our reconstruction of Aupetit (2009).
[[nodiscard]] Figures hausdorff(Splits const& splits, SharedPasses& passes);

/// Friedman and Rafsky's runs test (1979), for any number of parts: how many edges of the minimum
/// spanning tree join different parts, in standard deviations above a random split's mean. Parts
/// that keep to themselves give a negative figure, and parts that interleave a positive one.
///
/// On a long table the tree is grown in a few seeded neighbourhoods only. The mean and variance
/// under chance hold for any graph, so this is still a valid test, with less power.
[[nodiscard]] Figures friedman_rafsky(Splits const& splits, SharedPasses& passes);

/// The p-value of a permutation test on the parts' pooled energy (Rizzo and Székely, 2010).
///
/// The statistic always comes from all rows. Its distribution under chance hardly depends on the
/// table's length, so on a long table that comes from a sample. With groups it is
/// `energy_test_of_groups`.
[[nodiscard]] Figures energy_test(Splits const& splits, SharedPasses& passes);

}  // namespace epitome::detail
