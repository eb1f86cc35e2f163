#include "split/constraints/tally.hpp"

#include <algorithm>
#include <utility>

#include "split/constraints/packing.hpp"

namespace epitome::detail {

Tally::Tally(Problem const& problem, Labels labels)
    : problem_(&problem),
      labels_(std::move(labels)),
      excess_(problem.strata().count(), problem.parts()),
      total_excess_(problem.parts()),
      members_(problem.parts()) {
    for (std::size_t stratum = 0; stratum < excess_.rows(); ++stratum) {
        weights_.push_back(stratum_weight(problem, static_cast<Stratum>(stratum)));
        for (std::size_t part = 0; part < problem.parts(); ++part) {
            excess_(stratum, part) = -static_cast<double>(problem.quotas()(stratum, part));
            total_excess_[part] += excess_(stratum, part);
        }
    }
    for (Unit unit = 0; unit < labels_.size(); ++unit) {
        ++members_[labels_[unit]];
        if (problem.units().pin(unit) == unassigned) {
            count(unit, 1);
        }
    }
}

double Tally::count_error() const {
    double sum = 0;
    for (std::size_t part = 0; part < members_.size(); ++part) {
        sum += total_excess_[part] * total_excess_[part];
        for (std::size_t stratum = 0; stratum < excess_.rows(); ++stratum) {
            sum += weights_[stratum] * excess_(stratum, part) * excess_(stratum, part);
        }
    }
    return sum;
}

bool Tally::is_surplus(Unit unit) const {
    return total_excess_[labels_[unit]] > 0 ||
           std::ranges::any_of(problem_->units().portions(unit), [&](Portion portion) {
               return excess_(portion.stratum, labels_[unit]) > 0;
           });
}

double Tally::slope(Unit unit, Part to) const {
    Part const from = labels_[unit];
    double sum = static_cast<double>(problem_->units().size(unit)) *
                 (total_excess_[to] - total_excess_[from]);
    for (auto const [stratum, rows] : problem_->units().portions(unit)) {
        sum += weights_[stratum] * rows * (excess_(stratum, to) - excess_(stratum, from));
    }
    return sum;
}

void Tally::move(Unit unit, Part to) {
    count(unit, -1);
    --members_[labels_[unit]];
    labels_[unit] = to;
    ++members_[to];
    count(unit, 1);
}

void Tally::swap_parts(Unit a, Unit b) {
    Part const part = labels_[a];
    move(a, labels_[b]);
    move(b, part);
}

void Tally::count(Unit unit, double sign) {
    for (auto const [stratum, rows] : problem_->units().portions(unit)) {
        excess_(stratum, labels_[unit]) += sign * rows;
        total_excess_[labels_[unit]] += sign * rows;
    }
}

}  // namespace epitome::detail
