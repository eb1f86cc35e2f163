/// How well the features of true pairs agree, as estimated from some pairs, and what follows for
/// any pair: the log of how much likelier its features are if it is true than by chance.
///
/// A column of numbers is normal, with a correlation between the two ends of a true pair. A label
/// is either copied or drawn afresh. So a column that does not agree in the given pairs counts for
/// nothing, whatever its unit.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "graph/comparison.hpp"

namespace epitome::detail {

using RowPair = std::pair<std::size_t, std::size_t>;

class Agreement {
public:
    /// The features must outlive it.
    Agreement(Features const& source, Features const& target, std::span<RowPair const> pairs);

    [[nodiscard]] double log_ratio(std::size_t source, std::size_t target) const;

    /// Adds `log_ratio` to each entry.
    void add_to(Matrix<double>& gains) const;

private:
    [[nodiscard]] double ratio_of_labels(std::size_t source, std::size_t target) const;

    Features const& source_;
    Features const& target_;
    /// The ratio of the numbers is the sum of two terms, less a squared distance.
    Matrix<double> scaled_sources_;
    Matrix<double> scaled_targets_;
    std::vector<double> source_terms_;
    std::vector<double> target_terms_;
    std::vector<std::vector<double>> if_equal_;  ///< For each column of labels, by the code.
    std::vector<double> if_unequal_;
};

}  // namespace epitome::detail
