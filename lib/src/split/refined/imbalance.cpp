#include "split/refined/imbalance.hpp"

#include "geometry/vectors.hpp"

namespace epitome::detail {

Imbalance::Imbalance(Problem const& problem, Landmarks const& landmarks)
    : landmarks_(landmarks),
      rows_(problem.parts() + 1),
      sums_(problem.parts() + 1, landmarks.block().size()) {
    for (std::size_t const size : problem.sizes()) {
        shares_.push_back(static_cast<double>(size) /
                          static_cast<double>(problem.task().points.rows()));
    }
}

void Imbalance::count(Cell const& cell) {
    PaddedMatrix excess;
    excess.set_to_zeros(cell.parts.size(), sums_.columns());
    std::vector<double> rows(cell.parts.size());
    for (std::size_t i = 0; i < cell.size(); ++i) {
        add_scaled(excess[cell.labels[i]], cell.sizes[i], cell.to_landmarks[i]);
        rows[cell.labels[i]] += cell.sizes[i];
    }
    for (std::size_t j = 0; j < rows.size(); ++j) {
        for (std::size_t const owner : {static_cast<std::size_t>(cell.parts[j]), shares_.size()}) {
            rows_[owner] += rows[j];
            for (std::size_t l = 0; l < sums_.columns(); ++l) {
                sums_(owner, l) += excess[j][l] + rows[j] * cell.mean_to_landmarks[l];
            }
        }
    }
}

void Imbalance::fields_on(Cell const& cell, PaddedMatrix& fields) const {
    std::size_t const all = shares_.size();
    PaddedMatrix charges;
    charges.reshape(cell.parts.size(), sums_.columns());
    for (std::size_t j = 0; j < cell.parts.size(); ++j) {
        Part const part = cell.parts[j];
        // The rows by which the part is ahead are taken to be missing evenly from this cell.
        double const ahead = rows_[part] - shares_[part] * rows_[all];
        for (std::size_t l = 0; l < sums_.columns(); ++l) {
            charges[j][l] = static_cast<float>(sums_(part, l) - shares_[part] * sums_(all, l) -
                                               ahead * cell.mean_to_landmarks[l]);
        }
        landmarks_.oppose(charges[j]);
    }
    fields.set_to_zeros(cell.parts.size(), cell.size());
    for (std::size_t i = 0; i < cell.size(); ++i) {
        for (std::size_t j = 0; j < cell.parts.size(); ++j) {
            fields[j][i] = cell.sizes[i] * dot(charges[j], cell.to_landmarks[i]);
        }
    }
}

}  // namespace epitome::detail
