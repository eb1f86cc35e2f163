#include "split/methods/design/biased_coin.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "geometry/smoother.hpp"
#include "split/constraints/strata.hpp"

namespace epitome::detail {
namespace {

// With two equal arms, one that is a row above its share loses this much of its chance. The sum of
// the gains sets how often the likelier arm is drawn: about 67% of the time.
constexpr double gain_of_size = 0.1;
constexpr double gain_of_columns = 0.3;
constexpr double gain_of_stratum = 0.09;  // Half of it comes out of each of the others.

/// Each unit's mean of the columns and of their distances from the mean, and a last 0.
Matrix<double> coin_features(Points points, std::span<std::int32_t const> unit_of_row) {
    constexpr double weight_of_spread = 0.7;
    std::vector<double> sizes(std::ranges::max(unit_of_row) + 1);
    for (auto const unit : unit_of_row) {
        ++sizes[unit];
    }
    auto const shapes = shapes_of(points);
    Matrix<double> features(sizes.size(), 2 * shapes.size() + 1);
    std::vector<double> mean(features.columns());
    std::vector<double> own(features.columns());
    for (std::size_t row = 0; row < points.rows(); ++row) {
        for (std::size_t j = 0; j < shapes.size(); ++j) {
            double const offset = own[2 * j] = points(row, j) - shapes[j].mean;
            own[2 * j + 1] =
                shapes[j].gap > 0
                    ? 0
                    : weight_of_spread * std::min(std::abs(offset), 2 * shapes[j].deviation);
        }
        double const weight = 1 / sizes[unit_of_row[row]];
        add_multiple(features.row(unit_of_row[row]), weight, own);
        add_multiple(mean, weight / static_cast<double>(sizes.size()), own);
    }
    for (std::size_t unit = 0; unit < sizes.size(); ++unit) {
        add_multiple(features.row(unit), -1, mean);
    }
    return features;
}

}  // namespace

bool is_by_coin(std::size_t rows, SplitOptions const& options) {
    auto const& shares = options.shares;
    if (shares.size() < 2 || rows == 0 ||
        !std::ranges::all_of(shares, [](double x) { return x > 0 && std::isfinite(x); })) {
        return false;
    }
    if (options.method == nearly_random_name &&
        std::ranges::any_of(options.fixed, [](Part part) { return part != unassigned; })) {
        return true;
    }
    if (!options.is_allocation) {
        return false;
    }
    auto const units = options.groups.size() != rows
                           ? static_cast<double>(rows)
                           : std::ranges::max(dense_codes(options.groups)) + 1;
    return units * std::ranges::min(shares) <
           (1 - 1e-9) * std::reduce(shares.begin(), shares.end());
}

Split enrol_by_coin(Points points, SplitOptions const& options) {
    Labels fixed(options.fixed.begin(), options.fixed.end());
    fixed.resize(points.rows(), unassigned);
    Split split{BiasedCoin(points, options).draw(std::move(fixed), options.seed),
                std::vector<std::size_t>(options.shares.size()),
                {}};
    for (Part const part : split.labels) {
        ++split.sizes[part];
    }
    return split;
}

/// How far each part is ahead of its share.
struct BiasedCoin::Enrolled {
    Matrix<double> sums;                                      ///< Parts by features.
    Matrix<double> leads;                                     ///< Strata by parts, in units.
    std::map<std::pair<std::int32_t, Part>, int> apart = {};  ///< Units by set and part.
};

BiasedCoin::BiasedCoin(Points points, SplitOptions const& options)
    : shares_(options.shares), slack_(options.slack), unit_of_row_(points.rows()) {
    constexpr double negligible = 1e-12;
    double const total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
    for (double& share : shares_) {
        share /= total;
    }
    std::iota(unit_of_row_.begin(), unit_of_row_.end(), 0);
    if (!options.groups.empty()) {
        unit_of_row_ = dense_codes(options.groups);
    }
    features_ = coin_features(points, unit_of_row_);
    strata_.resize(features_.rows());
    apart_.resize(features_.rows());
    for (std::size_t row = points.rows(); row-- > 0;) {
        strata_[unit_of_row_[row]] = options.strata.empty() ? 0 : options.strata[row];
        if (!options.apart.empty()) {
            apart_[unit_of_row_[row]].push_back(options.apart[row]);
        }
    }
    strata_ = dense_codes(strata_);
    double const spared = std::ranges::max(strata_) > 0 ? gain_of_stratum / 2 : 0;
    double const square =
        inner(features_.values(), features_.values()) / static_cast<double>(features_.rows());
    double const scale = square > negligible ? std::sqrt((gain_of_columns - spared) / square) : 0;
    for (double& value : features_.values()) {
        value *= scale;
    }
    for (std::size_t unit = 0; unit < features_.rows(); ++unit) {
        features_.row(unit).back() = std::sqrt(gain_of_size - spared);
    }
}

void BiasedCoin::count(std::size_t unit, Part part, Enrolled& enrolled) const {
    for (Part arm = 0; arm < std::ssize(shares_); ++arm) {
        double const lead = (arm == part ? 1 : 0) - shares_[arm];
        add_multiple(enrolled.sums.row(arm), lead, features_.row(unit));
        enrolled.leads(strata_[unit], arm) += lead;
    }
    for (auto const set : apart_[unit]) {
        ++enrolled.apart[{set, part}];
    }
}

std::vector<double> BiasedCoin::chances(std::size_t unit, Enrolled const& enrolled) const {
    constexpr double most_lost = 0.9;
    auto const leads = enrolled.leads.row(strata_[unit]);
    // This factor makes the lean between two arms the same, however many others there are.
    double const factor = 2 * std::ranges::min(shares_);
    std::vector<double> losses(shares_.size());
    double excess = 1;
    for (std::size_t arm = 0; arm < shares_.size(); ++arm) {
        losses[arm] = factor * (inner(features_.row(unit), enrolled.sums.row(arm)) +
                                (enrolled.leads.rows() > 1 ? gain_of_stratum * leads[arm] : 0));
        excess = std::max(excess, losses[arm] / (most_lost * shares_[arm]));
    }
    // Only the arms that break the fewest rules stay open.
    std::vector<int> faults(shares_.size());
    for (Part arm = 0; arm < std::ssize(shares_); ++arm) {
        faults[arm] = slack_ > 0 && leads[arm] > slack_ + 1e-9 ? 1 : 0;
        for (auto const set : apart_[unit]) {
            auto const met = enrolled.apart.find({set, arm});
            faults[arm] += met == enrolled.apart.end() ? 0 : 2 * met->second;
        }
    }
    int const fewest = std::ranges::min(faults);
    for (std::size_t arm = 0; arm < shares_.size(); ++arm) {
        losses[arm] = faults[arm] > fewest ? 0 : shares_[arm] - losses[arm] / excess;
    }
    return losses;
}

Labels BiasedCoin::draw(Labels labels, std::uint64_t seed,
                        std::span<std::int32_t const> steps) const {
    Labels parts(features_.rows(), unassigned);
    std::vector arrivals(parts.size(), std::numeric_limits<std::int32_t>::max());
    for (std::size_t row = 0; row < labels.size(); ++row) {
        auto const unit = unit_of_row_[row];
        parts[unit] = parts[unit] == unassigned ? labels[row] : parts[unit];
        arrivals[unit] = std::min(arrivals[unit], steps.empty() ? 0 : steps[row]);
    }
    Enrolled enrolled{{shares_.size(), features_.columns()},
                      {static_cast<std::size_t>(std::ranges::max(strata_)) + 1, shares_.size()}};
    std::vector<std::size_t> waiting;
    for (std::size_t unit = 0; unit < parts.size(); ++unit) {
        if (parts[unit] == unassigned) {
            waiting.push_back(unit);
        } else {
            count(unit, parts[unit], enrolled);
        }
    }
    // One seed may serve a whole trial, so the draws must differ with the table's length.
    Random random(derive_key(seed, labels.size()));
    random.shuffle(waiting);
    std::ranges::stable_sort(waiting, {}, [&](std::size_t unit) { return arrivals[unit]; });
    for (std::size_t const unit : waiting) {
        auto bounds = chances(unit, enrolled);
        std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
        auto const drawn =
            std::upper_bound(bounds.begin(), bounds.end() - 1, random.uniform() * bounds.back());
        parts[unit] = static_cast<Part>(drawn - bounds.begin());
        count(unit, parts[unit], enrolled);
    }
    for (std::size_t row = 0; row < labels.size(); ++row) {
        labels[row] = labels[row] == unassigned ? parts[unit_of_row_[row]] : labels[row];
    }
    return labels;
}

}  // namespace epitome::detail
