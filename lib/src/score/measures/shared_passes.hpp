#pragma once

#include <optional>

#include "score/measures/divergences.hpp"
#include "score/measures/energy.hpp"
#include "score/measures/merged_rows.hpp"
#include "score/measures/splits.hpp"

namespace epitome::detail {

/// The passes over the table that several measures share, each made when first needed.
class SharedPasses {
public:
    explicit SharedPasses(Splits const& splits) : splits_(splits) {}

    MergedRows const& merged() { return merged_ ? *merged_ : merged_.emplace(splits_); }
    EnergySums const& energies() {
        return energies_ ? *energies_ : energies_.emplace(energy_sums(splits_, merged()));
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

}  // namespace epitome::detail
