#include "graph/agreement.hpp"

#include <algorithm>
#include <cmath>

namespace epitome::detail {

Agreement::Agreement(Features const& source, Features const& target, std::span<RowPair const> pairs)
    : source_(source),
      target_(target),
      scaled_sources_(source.numbers),
      scaled_targets_(target.numbers),
      source_terms_(source.numbers.rows()),
      target_terms_(target.numbers.rows()) {
    auto const count = static_cast<double>(pairs.size());
    for (std::size_t column = 0; column < source.numbers.columns(); ++column) {
        double squares = 0.5;  // As if one more pair had been seen, with a correlation of 0.75.
        for (auto const& [i, j] : pairs) {
            squares += std::pow(source.numbers(i, column) - target.numbers(j, column), 2);
        }
        double const r = std::max(0.0, 1 - squares / (2 * (count + 1)));
        double const scale = std::sqrt(r / (2 * (1 - r * r)));
        double const constant = -std::log(1 - r * r) / 4;
        for (auto const& [scaled, terms] :
             {std::pair(&scaled_sources_, &source_terms_), {&scaled_targets_, &target_terms_}}) {
            for (std::size_t row = 0; row < scaled->rows(); ++row) {
                double& value = (*scaled)(row, column);
                (*terms)[row] += constant + r * value * value / (2 * (1 + r));
                value *= scale;
            }
        }
    }
    for (std::size_t column = 0; column < source.labels.columns(); ++column) {
        std::vector<double> shares;
        auto const rows = static_cast<double>(source.labels.rows() + target.labels.rows());
        for (auto const* const labels : {&source.labels, &target.labels}) {
            for (std::size_t row = 0; row < labels->rows(); ++row) {
                auto const code = static_cast<std::size_t>((*labels)(row, column));
                shares.resize(std::max(shares.size(), code + 1));
                shares[code] += 1 / rows;
            }
        }
        double equal = 0;
        double by_chance = 0;
        for (auto const& [i, j] : pairs) {
            equal += source.labels(i, column) == target.labels(j, column) ? 1 : 0;
            by_chance += shares[source.labels(i, column)];
        }
        double const copied = std::max(0.0, (equal - by_chance + 0.5) / (count - by_chance + 1));
        for (double& share : shares) {
            share = share > 0 ? std::log(copied / share + 1 - copied) : 0;
        }
        if_equal_.push_back(std::move(shares));
        if_unequal_.push_back(std::log(1 - copied));
    }
}

double Agreement::ratio_of_labels(std::size_t source, std::size_t target) const {
    double sum = 0;
    for (std::size_t column = 0; column < if_equal_.size(); ++column) {
        auto const code = source_.labels(source, column);
        sum +=
            code == target_.labels(target, column) ? if_equal_[column][code] : if_unequal_[column];
    }
    return sum;
}

double Agreement::log_ratio(std::size_t source, std::size_t target) const {
    return source_terms_[source] + target_terms_[target] + ratio_of_labels(source, target) -
           squared_gap(scaled_sources_.row(source), scaled_targets_.row(target));
}

void Agreement::add_to(Matrix<double>& gains) const {
    if (source_.columns() == 0) {
        return;
    }
    add_squared_gaps(gains, scaled_sources_, scaled_targets_, -1);
    for (std::size_t i = 0; i < gains.rows(); ++i) {
        for (std::size_t j = 0; j < gains.columns(); ++j) {
            gains(i, j) += source_terms_[i] + target_terms_[j] + ratio_of_labels(i, j);
        }
    }
}

}  // namespace epitome::detail
