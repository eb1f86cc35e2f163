#include "score/measures/splits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace epitome::detail {
namespace {

std::vector<double> total_without(BatchSums const& sums, std::size_t left_out) {
    std::vector<double> total(sums.columns());
    for (std::size_t batch = 0; batch < sums.rows(); ++batch) {
        if (batch != left_out) {
            std::ranges::transform(total, sums.row(batch), total.begin(), std::plus{});
        }
    }
    return total;
}

double jackknife_error(BatchSums const& sums, FiguresOfSums const& figures_of) {
    std::vector<double> values;
    values.reserve(sums.rows());
    for (std::size_t batch = 0; batch < sums.rows(); ++batch) {
        values.push_back(figures_of(total_without(sums, batch)).values.front());
    }
    auto const count = static_cast<double>(values.size());
    double const mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (double const value : values) {
        squares += (value - mean) * (value - mean);
    }
    return std::sqrt(squares * (count - 1) / count);
}

}  // namespace

Figures worst_parts(Splits const& splits, std::span<double const> by_slot) {
    Figures figures;
    for (std::size_t split = 0; split < splits.count(); ++split) {
        auto const parts = by_slot.subspan(split * splits.parts(), splits.parts());
        figures.values.push_back(std::ranges::max(parts));
        if (split == 0) {
            figures.by_part.assign(parts.begin(), parts.end());
        }
    }
    return figures;
}

std::vector<double> total_of(BatchSums const& sums) {
    return total_without(sums, sums.rows());
}

Figures combine_batches(BatchSums const& sums, std::string sample,
                        FiguresOfSums const& figures_of) {
    auto figures = figures_of(total_of(sums));
    if (!sample.empty()) {
        figures.sample = std::move(sample);
        figures.standard_error = jackknife_error(sums, figures_of);
    }
    return figures;
}

}  // namespace epitome::detail
