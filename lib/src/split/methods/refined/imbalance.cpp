#include "split/methods/refined/imbalance.hpp"

#include "geometry/vectors.hpp"

namespace epitome::detail {

Imbalance::Imbalance(Problem const& problem, Landmarks const& landmarks)
    : levels_(problem.levels()),
      landmarks_(landmarks),
      rows_(problem.parts() + 1),
      sums_(problem.parts() + 1, landmarks.points().size()),
      level_counts_(problem.parts() + 1, levels_.count()) {
    for (std::size_t const size : problem.sizes()) {
        shares_.push_back(static_cast<double>(size) /
                          static_cast<double>(problem.task().points.rows()));
    }
}

void Imbalance::count(Block const& block) {
    PaddedMatrix excess;
    excess.set_to_zeros(block.parts.size(), sums_.columns());
    std::vector<double> rows(block.parts.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
        add_scaled(excess[block.labels[i]], block.sizes[i], block.to_landmarks[i]);
        rows[block.labels[i]] += block.sizes[i];
    }
    for (std::size_t j = 0; j < rows.size(); ++j) {
        for (std::size_t const owner : {static_cast<std::size_t>(block.parts[j]), shares_.size()}) {
            rows_[owner] += rows[j];
            for (std::size_t l = 0; l < sums_.columns(); ++l) {
                sums_(owner, l) += excess[j][l] + rows[j] * block.mean_to_landmarks[l];
            }
        }
    }
    if (levels_.count() > 0) {
        count_levels(block);
    }
}

void Imbalance::count_levels(Block const& block) {
    std::vector<Levels::Share> shares;
    for (std::size_t i = 0; i < block.size(); ++i) {
        levels_.list(block.units[i], shares);
        for (auto const [level, share] : shares) {
            level_counts_(block.parts[block.labels[i]], level) += share * block.sizes[i];
            level_counts_(shares_.size(), level) += share * block.sizes[i];
        }
    }
}

void Imbalance::add_fields_of_levels(Block const& block, PaddedMatrix& fields) const {
    std::size_t const all = shares_.size();
    Matrix<double> pulls(block.parts.size(), block.size());
    std::vector<double> sums(block.parts.size());
    double rows = 0;
    std::vector<Levels::Share> shares;
    for (std::size_t i = 0; i < block.size(); ++i) {
        levels_.list(block.units[i], shares);
        for (std::size_t j = 0; j < block.parts.size(); ++j) {
            Part const part = block.parts[j];
            double const ahead = rows_[part] - shares_[part] * rows_[all];
            for (auto const [level, share] : shares) {
                double const excess = level_counts_(part, level) -
                                      shares_[part] * level_counts_(all, level) -
                                      ahead * levels_.share_of_table(level);
                pulls(j, i) += 2 * share * levels_.weight(level) * excess;
            }
            sums[j] += block.sizes[i] * pulls(j, i);
        }
        rows += block.sizes[i];
    }
    for (std::size_t j = 0; j < block.parts.size(); ++j) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            fields[j][i] += static_cast<float>(block.sizes[i] * (pulls(j, i) - sums[j] / rows));
        }
    }
}

void Imbalance::fields_on(Block const& block, PaddedMatrix& fields) const {
    std::size_t const all = shares_.size();
    PaddedMatrix charges;
    charges.reshape(block.parts.size(), sums_.columns());
    for (std::size_t j = 0; j < block.parts.size(); ++j) {
        Part const part = block.parts[j];
        // The rows by which the part is ahead are taken to be missing evenly from this block.
        double const ahead = rows_[part] - shares_[part] * rows_[all];
        for (std::size_t l = 0; l < sums_.columns(); ++l) {
            charges[j][l] = static_cast<float>(sums_(part, l) - shares_[part] * sums_(all, l) -
                                               ahead * block.mean_to_landmarks[l]);
        }
        landmarks_.oppose(charges[j]);
    }
    fields.set_to_zeros(block.parts.size(), block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
        for (std::size_t j = 0; j < block.parts.size(); ++j) {
            fields[j][i] = block.sizes[i] * dot(charges[j], block.to_landmarks[i]);
        }
    }
    if (levels_.count() > 0) {
        add_fields_of_levels(block, fields);
    }
}

}  // namespace epitome::detail
