/// Measures that are a mean over the rows, of something that each row sees in the whole table.
///
/// Past a budget only a sample of the rows is asked, but each still sees all rows. Thinning the
/// table itself would hide what sets a good split apart from a random one.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "epitome/core/matrix.hpp"
#include "score/measures/splits.hpp"
#include "score/measures/sweep.hpp"

namespace epitome::detail {

struct Query {
    Row point;
    double weight;  ///< The rows that it stands for, up to a common factor.
    MatrixView<double> folded;
    std::size_t lane;  ///< Its column of `folded`.
};

struct QuerySums {
    BatchSums batches;
    std::string sample;
};

/// Lets `add` add each query's terms to the `width` sums of its batch.
[[nodiscard]] QuerySums sum_over_queries(
    Splits const& splits, MergedRows const& merged, Fold fold, std::size_t width,
    std::function<void(Query const&, std::span<double>)> const& add);

}  // namespace epitome::detail
