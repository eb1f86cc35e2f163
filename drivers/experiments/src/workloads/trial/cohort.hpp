/// The people of a simulated trial.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "experiments/workload.hpp"

namespace epitome::experiments {

struct Cohort {
    Matrix<float> covariates;
    std::vector<double> outcomes;      ///< What each row shows without any treatment.
    std::vector<std::int32_t> groups;  ///< Empty, or each row's cluster from 0.
    std::vector<std::int32_t> strata;
};

[[nodiscard]] DataSet load_population(Settings const& instance);

/// Draws `n` rows, or `clusters` groups with all their rows. Throws InputError if there are fewer.
[[nodiscard]] Cohort draw_cohort(Settings const& instance, std::string_view population,
                                 std::uint64_t seed);

}  // namespace epitome::experiments
