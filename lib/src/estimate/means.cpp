#include "estimate/means.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>

#include "core/student.hpp"
#include "estimate/regression.hpp"
#include "geometry/smoother.hpp"

namespace epitome::detail {
namespace {

/// Some of the drawn rows, cluster by cluster.
struct Observed {
    std::vector<std::size_t> places;  ///< In the sample.
    std::vector<Row> rows;
    std::vector<std::size_t> clusters;  ///< Counted from 0.
    std::vector<std::size_t> starts;

    Observed(Survey const& survey, bool needs_answer) {
        for (std::size_t place = 0; place < survey.rows.size(); ++place) {
            if (!needs_answer || !std::isnan(survey.outcomes(0, place))) {
                places.push_back(place);
            }
        }
        auto const cluster_of = [&](std::size_t place) -> std::size_t {
            return survey.clusters.empty() ? place : survey.clusters[survey.rows[place]];
        };
        std::ranges::stable_sort(places, {}, cluster_of);
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (i == 0 || cluster_of(places[i]) != cluster_of(places[i - 1])) {
                starts.push_back(i);
            }
            rows.push_back(static_cast<Row>(survey.rows[places[i]]));
            clusters.push_back(starts.size() - 1);
        }
        starts.push_back(places.size());
    }
};

/// Each drawn row's chance of answering.
std::vector<double> response_chances(Survey const& survey, std::size_t answers) {
    std::vector<double> chances(survey.rows.size(), 1);
    if (answers == chances.size()) {
        return chances;
    }
    Observed const drawn(survey, false);
    Matrix<double> answered(1, chances.size());
    for (std::size_t i = 0; i < chances.size(); ++i) {
        answered(0, i) = std::isnan(survey.outcomes(0, drawn.places[i])) ? 0 : 1;
    }
    Regression model(survey.points, {}, drawn.rows, drawn.starts, false);
    model.fit(answered, chances);
    auto const left = model.residuals_of(answered);
    // The bounds keep one row from standing for a great many, and from counting as sure to answer.
    double const rate = static_cast<double>(answers) / static_cast<double>(chances.size());
    for (std::size_t i = 0; i < chances.size(); ++i) {
        chances[drawn.places[i]] =
            std::clamp(answered(0, i) - left(0, i), rate / 5, (4 + rate) / 5);
    }
    return chances;
}

/// Weights on some of the answers, by rising place.
struct Weighting {
    std::vector<std::size_t> places = {};
    std::vector<double> weights = {};
};

struct Variance {
    double value = 0;
    double freedom = 0;  ///< Satterthwaite's, which is low where a few terms make the sum.
    double skewness = 0;
};

/// The standard errors by which an interval reaches further on the side of a long tail.
///
/// A sample that lacks the tail's largest values has too small a mean, variance and skewness, all
/// at once. The first term is that of the studentised mean's Edgeworth expansion. The second is
/// of the next order, and large where a few answers make the whole distance from the short end;
/// its factor is such that rare events of lognormal size are covered. `lopsidedness` is the error
/// over the mean's distance from the short end, less the same for the long one.
double reach_of_tail(double skewness, double lopsidedness) {
    constexpr double first_order = (2 * 1.96 * 1.96 + 1) / 6;
    constexpr double second_order = 27;
    return std::max(skewness, 0.0) *
           (first_order + second_order * std::clamp(lopsidedness, 0.0, 0.6));
}

/// Whether the answers seem to be ratings, small counts or a choice of two, which have no far tail.
bool are_on_short_scale(std::span<double const> answers) {
    constexpr double longest_scale = 10;
    auto const [least, most] = std::ranges::minmax(answers);
    auto const lows = std::ranges::count(answers, least);
    auto const highs = std::ranges::count(answers, most);
    return (std::min(lows, highs) > 1 && lows + highs == std::ssize(answers)) ||
           (most - least <= longest_scale &&
            std::ranges::all_of(answers, [](double x) { return x == std::floor(x); }));
}

class Estimator {
public:
    Estimator(Survey const& survey, Execution const& execution)
        : survey_(survey),
          execution_(execution),
          seen_(survey, true),
          response_(response_chances(survey, seen_.rows.size())),
          // Where answers are missing, a shrunken slope would be a bias.
          model_(survey.points, survey.sizes, seen_.rows, seen_.starts,
                 seen_.rows.size() < survey.rows.size()),
          answers_(survey.outcomes.rows(), seen_.rows.size()) {
        for (std::size_t i = 0; i < seen_.rows.size(); ++i) {
            std::size_t const place = seen_.places[i];
            weights_.push_back(1 / (survey.chances[place] * response_[place]));
            for (std::size_t k = 0; k < answers_.rows(); ++k) {
                answers_(k, i) = survey.outcomes(k, place);
            }
        }
        model_.fit(answers_, weights_);
        // Free slopes reach far at the frame's outliers, so they must fit much better to be worth
        // it.
        if (seen_.rows.size() == survey.rows.size()) {
            Regression straighter(survey.points, survey.sizes, seen_.rows, seen_.starts, true);
            straighter.fit(answers_, weights_);
            if (straighter.loss() < model_.loss() / 3) {
                model_ = std::move(straighter);
            }
        }
        residuals_ = model_.residuals_of(answers_);
        may_have_tail_ = !survey.are_shares && !are_on_short_scale(answers_.values());
        may_be_negative_ = std::ranges::min(answers_.values()) < 0;
    }

    /// For the domains that `codes` gives the frame's rows, or for the whole if it is empty.
    void estimate_known(std::span<std::int32_t const> codes, std::span<Estimate> out) const {
        std::size_t const count = out.size() / answers_.rows();
        std::vector<double> rows(count, codes.empty() ? survey_.points.rows() : 0);
        std::ranges::for_each(codes, [&](std::int32_t code) { ++rows[code]; });
        auto domains = by_domain(
            count, [&](std::size_t i) { return codes.empty() ? 0 : codes[seen_.rows[i]]; });
        auto weights = weights_;
        for (std::size_t d = 0; d < count; ++d) {
            // Each answer stands for itself, and for its share of the domain's other rows.
            auto& [places, own] = domains[d];
            auto const held = static_cast<double>(own.size());
            double const others = std::accumulate(own.begin(), own.end(), -held);
            for (std::size_t i = 0; i < own.size(); ++i) {
                own[i] = 1 + (rows[d] - held) * (others > 0 ? (own[i] - 1) / others : 1 / held);
                weights[places[i]] = own[i];
            }
        }
        auto gaps = model_.sums_of_terms({}, {}, codes, count, execution_);
        add_multiple(gaps.values(), -1,
                     model_.sums_of_terms(seen_.rows, weights, codes, count, execution_).values());
        for (std::size_t d = 0; d < count; ++d) {
            bool const is_census = static_cast<double>(domains[d].places.size()) == rows[d];
            auto const all = is_census ? domains[d] : corrected(domains[d], gaps.row(d));
            for (std::size_t k = 0; k < answers_.rows() && !domains[d].places.empty(); ++k) {
                // Measured from a plain mean, the answers do not magnify the weights' rounding.
                double const plain = sum_of(domains[d], k, 0) / rows[d];
                double const mean = plain + sum_of(all, k, plain) / rows[d];
                auto const variance =
                    is_census ? Variance()
                              : variance_of(all, [&](auto i) { return residuals_(k, i); });
                out[d * answers_.rows() + k] = conclude(domains[d], k, mean, rows[d], variance);
            }
        }
    }

    /// For domains that only the sample tells apart, so that the model cannot help.
    void estimate_unknown(std::span<std::int32_t const> codes, std::span<Estimate> out) const {
        std::size_t const count = out.size() / answers_.rows();
        auto const domains = by_domain(count, [&](auto i) { return codes[seen_.places[i]]; });
        for (std::size_t d = 0; d < count; ++d) {
            auto const& own = domains[d];
            double const rows = std::accumulate(own.weights.begin(), own.weights.end(), 0.0);
            double const clusters = clusters_in(own);
            for (std::size_t k = 0; k < answers_.rows() && !own.places.empty(); ++k) {
                double const mean = sum_of(own, k, 0) / rows;
                auto variance = variance_of(own, [&](auto i) { return answers_(k, i) - mean; });
                variance.value *= clusters / std::max(clusters - 1, 1.0);
                auto& result = out[d * answers_.rows() + k] =
                    conclude(own, k, mean, rows, variance);
                // The domain's own size is uncertain too.
                auto const of_total = variance_of(own, [&](auto i) { return answers_(k, i); });
                double const half = quantile_for(of_total, clusters) * std::sqrt(of_total.value);
                result.total_low = std::min(result.total_low, result.total - half);
                result.total_high = std::max(result.total_high, result.total + half);
                if (!may_be_negative_) {
                    result.total_low = std::max(result.total_low, 0.0);
                }
                if (auto const all = static_cast<double>(survey_.points.rows());
                    survey_.are_shares) {
                    result.total_high = std::min(result.total_high, std::max(all, result.total));
                }
            }
        }
    }

private:
    template <class CodeOf>
    [[nodiscard]] std::vector<Weighting> by_domain(std::size_t count, CodeOf code_of) const {
        std::vector<Weighting> domains(count);
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            domains[code_of(i)].places.push_back(i);
            domains[code_of(i)].weights.push_back(weights_[i]);
        }
        return domains;
    }

    /// Adds the model's prediction for the terms that the weights leave out.
    [[nodiscard]] Weighting corrected(Weighting const& own, std::span<double const> gap) const {
        Weighting all;
        std::ranges::set_union(own.places, model_.fitted(), std::back_inserter(all.places));
        all.weights.resize(all.places.size());
        auto const add = [&](std::span<std::size_t const> places,
                             std::vector<double> const& values) {
            for (std::size_t i = 0, at = 0; i < places.size(); ++at) {
                all.weights[at] += all.places[at] == places[i] ? values[i++] : 0;
            }
        };
        add(own.places, own.weights);
        add(model_.fitted(), model_.weights_for(gap));
        return all;
    }

    [[nodiscard]] double sum_of(Weighting const& some, std::size_t outcome, double origin) const {
        double sum = 0;
        for (std::size_t i = 0; i < some.places.size(); ++i) {
            sum += some.weights[i] * (answers_(outcome, some.places[i]) - origin);
        }
        return sum;
    }

    [[nodiscard]] bool ends_cluster(Weighting const& some, std::size_t i) const {
        return i + 1 == some.places.size() ||
               seen_.clusters[some.places[i + 1]] != seen_.clusters[some.places[i]];
    }

    [[nodiscard]] double clusters_in(Weighting const& some) const {
        double count = 0;
        for (std::size_t i = 0; i < some.places.size(); ++i) {
            count += ends_cluster(some, i) ? 1 : 0;
        }
        return count;
    }

    /// Of the weighted sum: a term for the draw of each cluster, and one for each row's answering.
    template <class ResidualOf>
    [[nodiscard]] Variance variance_of(Weighting const& some, ResidualOf residual_of) const {
        double total = 0;
        double squares = 0;
        double sum = 0;
        double of_answering = 0;
        double cubes = 0;
        for (std::size_t i = 0; i < some.places.size(); ++i) {
            std::size_t const place = seen_.places[some.places[i]];
            double const error = some.weights[i] * residual_of(some.places[i]);
            sum += error;
            of_answering += (1 - response_[place]) * error * error;
            if (ends_cluster(some, i)) {
                double const chance = survey_.chances[place];
                double const term = (1 - chance) * sum * sum + chance * of_answering;
                total += term;
                squares += term * term;
                cubes += std::copysign(term * std::sqrt(term), sum);
                sum = of_answering = 0;
            }
        }
        // The square of a normal term has three times its squared mean as its own mean square.
        return squares > 0 ? Variance{total, 3 * total * (total / squares),
                                      cubes / total / std::sqrt(total)}
                           : Variance();
    }

    [[nodiscard]] static double quantile_for(Variance const& variance, double clusters) {
        return student_quantile(0.975, std::max(1.0, std::min(variance.freedom, clusters - 1)));
    }

    [[nodiscard]] std::pair<double, double> range_of(Weighting const& some,
                                                     std::size_t outcome) const {
        auto const [least, most] =
            std::ranges::minmax(some.places, {}, [&](auto i) { return answers_(outcome, i); });
        return {answers_(outcome, least), answers_(outcome, most)};
    }

    /// Where a row that differs from some equal answers is taken to lie: among the other answers.
    /// If there are none, nothing is known of it but that it has no other sign.
    [[nodiscard]] std::pair<double, double> possible_range(std::size_t outcome) const {
        constexpr double endless = std::numeric_limits<double>::infinity();
        if (survey_.are_shares) {
            return {0, 1};
        }
        auto const [least, most] = std::ranges::minmax(answers_.row(outcome));
        return least < most ? std::pair(least, most)
               : least < 0  ? std::pair(-endless, 0.0)
                            : std::pair(0.0, endless);
    }

    [[nodiscard]] Estimate conclude(Weighting const& own, std::size_t outcome, double mean,
                                    double rows, Variance const& variance) const {
        mean = survey_.are_shares ? std::clamp(mean, 0.0, 1.0) : mean;
        Estimate result{.mean = mean, .total = mean * rows, .answers = own.places.size()};
        double const clusters = clusters_in(own);
        auto const [least, most] = range_of(own, outcome);
        if (static_cast<double>(result.answers) == rows) {
            result.low = result.high = mean;
        } else if (clusters < 2) {
            return result;
        } else if (least == most || (survey_.are_shares && mean * (1 - mean) == 0)) {
            // The answers show no spread, so only their number tells how many rows may differ.
            auto const even = variance_of(own, [](std::size_t /*i*/) { return 1.0; });
            double const others =
                wilson_interval(0, rows * rows / even.value, student_quantile(0.975, clusters - 1))
                    .second;
            auto const [floor, ceiling] = possible_range(outcome);
            result.mean = least == most ? least : mean;
            result.total = result.mean * rows;
            result.low = result.mean - others * (result.mean - floor);
            result.high = result.mean + others * (ceiling - result.mean);
        } else if (survey_.are_shares) {
            std::tie(result.low, result.high) =
                wilson_interval(mean, mean * (1 - mean) * rows * rows / variance.value,
                                student_quantile(0.975, clusters - 1));
        } else {
            double const error = std::sqrt(variance.value) / rows;
            double const quantile = quantile_for(variance, clusters);
            double const lopsidedness =
                error > 0 && may_have_tail_
                    ? error / std::max(mean - least, error) - error / std::max(most - mean, error)
                    : 0;
            result.low =
                mean - (quantile + reach_of_tail(-variance.skewness, -lopsidedness)) * error;
            result.high =
                mean + (quantile + reach_of_tail(variance.skewness, lopsidedness)) * error;
            result.low = may_be_negative_ ? result.low : std::max(result.low, std::min(mean, 0.0));
        }
        result.total_low = result.low * rows;
        result.total_high = result.high * rows;
        return result;
    }

    Survey const& survey_;
    Execution const& execution_;
    Observed seen_;
    std::vector<double> response_;  ///< By place in the sample.
    Regression model_;
    Matrix<double> answers_;
    std::vector<double> weights_;
    Matrix<double> residuals_;
    bool may_have_tail_ = true;
    bool may_be_negative_ = true;
};

}  // namespace

Matrix<Estimate> estimate_means(Survey const& survey, Execution const& execution) {
    Estimator const estimator(survey, execution);
    Matrix<Estimate> estimates(1 + survey.subgroup_count, survey.outcomes.rows());
    estimator.estimate_known({}, estimates.row(0));
    auto const of_subgroups = estimates.values().subspan(estimates.columns());
    if (survey.subgroups.size() == survey.points.rows()) {
        estimator.estimate_known(survey.subgroups, of_subgroups);
    } else if (!survey.subgroups.empty()) {
        estimator.estimate_unknown(survey.subgroups, of_subgroups);
    }
    return estimates;
}

}  // namespace epitome::detail
