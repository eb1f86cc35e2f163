#include "consensus/learning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "epitome/core/random.hpp"
#include "geometry/cholesky.hpp"

namespace epitome::detail {
namespace {

using Terms = std::vector<Learner::Term>;

/// The standard deviations of the priors, in log odds. That of a voter's coefficients is 1.
constexpr double shared_prior = 0.5;
constexpr double coalition_prior = 0.7;

constexpr std::size_t shared_terms = 7;
/// Only the best voters and the most doubtful coalitions have coefficients of their own, which
/// bounds the cost of a fit.
constexpr std::size_t most_voters_with_terms = 64;
constexpr std::size_t most_coalitions_with_terms = 40;

/// So many of the queue's first pairs are chosen in the light of those before them, from a
/// shortlist of the second size.
constexpr std::size_t most_planned = 250;
constexpr std::size_t shortlist_size = 1000;

/// What a unit of variance in the log odds adds to the worth of a verdict, beside its own pair.
constexpr double worth_of_teaching = 0.3;

/// Gives `width` coefficients, from `next` on, to each of the `most` items of the greatest merit.
std::vector<std::optional<std::size_t>> allot_terms(std::span<double const> merits,
                                                    std::size_t most, std::size_t width,
                                                    std::size_t& next) {
    std::vector<std::size_t> order(merits.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return merits[i]; });
    std::vector<std::optional<std::size_t>> indices(merits.size());
    for (std::size_t const item : std::span(order).first(std::min(most, order.size()))) {
        indices[item] = std::exchange(next, next + width);
    }
    return indices;
}

double weighted_sum(Terms const& terms, std::span<double const> weights) {
    double sum = 0;
    for (auto const [index, value] : terms) {
        sum += value * weights[index];
    }
    return sum;
}

/// The product of a symmetric matrix and the sparse vector `terms`.
std::vector<double> times(Matrix<double> const& matrix, Terms const& terms) {
    std::vector<double> product(matrix.rows());
    for (auto const [index, value] : terms) {
        for (std::size_t j = 0; j < product.size(); ++j) {
            product[j] += value * matrix(index, j);
        }
    }
    return product;
}

struct Example {
    Terms terms;
    double log_odds;
    bool is_true;
};

/// The negative logarithm of the posterior, but for a constant.
double posterior_loss(std::span<Example const> examples, std::span<double const> coefficients) {
    double loss =
        std::inner_product(coefficients.begin(), coefficients.end(), coefficients.begin(), 0.0) / 2;
    for (auto const& [terms, log_odds, is_true] : examples) {
        double const against = (is_true ? -1 : 1) * (log_odds + weighted_sum(terms, coefficients));
        loss += std::max(against, 0.0) + std::log1p(std::exp(-std::abs(against)));
    }
    return loss;
}

/// Newton's step on `posterior_loss`, and the inverse of the Hessian.
std::pair<std::vector<double>, Matrix<double>> newton_step(std::span<Example const> examples,
                                                           std::span<double const> coefficients) {
    Terms descent;
    Matrix<double> hessian(coefficients.size(), coefficients.size());
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
        descent.push_back({i, -coefficients[i]});
        hessian(i, i) = 1;
    }
    for (auto const& [terms, log_odds, is_true] : examples) {
        double const p = probability_of(log_odds + weighted_sum(terms, coefficients));
        for (auto const& row : terms) {
            descent[row.index].value += ((is_true ? 1 : 0) - p) * row.value;
            for (auto const& column : terms) {
                hessian(row.index, column.index) += p * (1 - p) * row.value * column.value;
            }
        }
    }
    auto inverse = Cholesky(hessian.rows(), hessian).inverse();
    auto step = times(inverse, descent);
    return {std::move(step), std::move(inverse)};
}

struct Question {
    std::size_t pair;
    Terms terms;
    double doubt;     ///< The variance of its verdict.
    double variance;  ///< That of its log odds.
};

/// Moves the `count` best questions to the front, each chosen as if those before it were answered.
void plan_questions(std::span<Question> questions, std::size_t count, Matrix<double> covariance) {
    for (std::size_t asked = 0; asked < count; ++asked) {
        auto const rest = questions.subspan(asked);
        auto const best = std::ranges::max_element(rest, {}, [](Question const& each) {
            return each.doubt * (1 + worth_of_teaching * each.variance);
        });
        std::rotate(rest.begin(), best, best + 1);
        Question const& chosen = rest.front();
        // Whatever the answer, it narrows the covariance by this update of rank one.
        auto const reach = times(covariance, chosen.terms);
        double const gain = chosen.doubt / (1 + chosen.doubt * chosen.variance);
        for (std::size_t i = 0; i < reach.size(); ++i) {
            for (std::size_t j = 0; j < reach.size(); ++j) {
                covariance(i, j) -= gain * reach[i] * reach[j];
            }
        }
        for (Question& other : rest.subspan(1)) {
            double const shared = weighted_sum(other.terms, reach);
            other.variance -= gain * shared * shared;
        }
    }
}

}  // namespace

Learner::Learner(Candidates const& candidates, Evidence const& evidence)
    : candidates_(candidates), evidence_(evidence) {
    auto const doubts = candidates.by_coalition([&](std::size_t pair) {
        double const p = probability_of(evidence.log_odds[pair]);
        return candidates.voters_of(pair).empty() ? 0 : p * (1 - p);
    });
    std::size_t count = shared_terms;
    voter_terms_ = allot_terms(evidence.merits, most_voters_with_terms, 2, count);
    coalition_terms_ = allot_terms(doubts, most_coalitions_with_terms, 1, count);
    coefficients_.resize(count);
    fit();
}

void Learner::terms_of(std::size_t pair, std::vector<Term>& terms) const {
    // The support is measured from half the usual, near which disputed pairs lie.
    constexpr double disputed_support = -0.7;
    auto const& seen = evidence_.features[pair];
    std::array<double, shared_terms> const shared{1.0,
                                                  seen.support - disputed_support,
                                                  seen.division,
                                                  seen.contradiction,
                                                  2 * seen.confidence,
                                                  seen.best_rival,
                                                  seen.crowding};
    terms.clear();
    for (double const value : shared) {
        terms.push_back({terms.size(), shared_prior * value});
    }
    // The scale keeps what is learnt from pairs of few votes from overturning those of many.
    auto const voters = candidates_.voters_of(pair);
    double const scale = 1 / std::sqrt(voters.size());
    for (std::size_t i = 0; i < voters.size(); ++i) {
        if (auto const index = voter_terms_[voters[i]]) {
            terms.push_back({*index, scale});
            terms.push_back({*index + 1, scale * candidates_.vote(pair, i).rank});
        }
    }
    if (auto const index = coalition_terms_[candidates_.pairs[pair].coalition]) {
        terms.push_back({*index, coalition_prior});
    }
    // Verdicts are asked on disputed pairs, and tell little about those that were nearly certain.
    double const p = probability_of(evidence_.log_odds[pair]);
    double const openness = 2 * std::sqrt(p * (1 - p));
    for (Term& term : terms) {
        term.value *= openness;
    }
}

void Learner::fit() {
    std::vector<Example> examples;
    for (std::size_t pair = 0; pair < candidates_.size(); ++pair) {
        Verdict const verdict = candidates_.pairs[pair].verdict;
        if ((verdict == Verdict::yes || verdict == Verdict::no) &&
            !candidates_.voters_of(pair).empty()) {
            examples.push_back({{}, evidence_.log_odds[pair], verdict == Verdict::yes});
            terms_of(pair, examples.back().terms);
        }
    }
    // Each step is halved until it lowers the loss. The loss is convex, so this ends at its least.
    constexpr int most_halvings = 30;
    constexpr double least_gain = 1e-9;
    double loss = posterior_loss(examples, coefficients_);
    for (bool has_moved = true; has_moved;) {
        std::vector<double> step;
        std::tie(step, covariance_) = newton_step(examples, coefficients_);
        has_moved = false;
        for (int halvings = 0; halvings < most_halvings && !has_moved; ++halvings) {
            auto trial = coefficients_;
            for (std::size_t i = 0; i < trial.size(); ++i) {
                trial[i] += std::ldexp(step[i], -halvings);
            }
            if (double const lower = posterior_loss(examples, trial); lower < loss - least_gain) {
                loss = lower;
                coefficients_ = std::move(trial);
                has_moved = true;
            }
        }
    }
}

double Learner::correction(std::size_t pair, std::vector<Term>& terms) const {
    terms_of(pair, terms);
    return weighted_sum(terms, coefficients_);
}

std::vector<std::size_t> Learner::queue(std::vector<std::size_t> open, std::size_t count,
                                        std::span<double const> p, double cut) const {
    count = std::min(count, open.size());
    auto const listed = std::min(std::max(count, shortlist_size), open.size());
    // Ties are scattered, lest the queue hold only the first elements of the alphabet.
    std::ranges::partial_sort(open, open.begin() + listed, {}, [&](std::size_t pair) {
        return std::pair(std::abs(p[pair] - cut), mix_bits(pair));
    });
    std::vector<Question> questions(std::min(listed, shortlist_size));
    for (std::size_t i = 0; i < questions.size(); ++i) {
        auto& [pair, terms, doubt, variance] = questions[i];
        pair = open[i];
        terms_of(pair, terms);
        doubt = p[pair] * (1 - p[pair]);
        variance = weighted_sum(terms, times(covariance_, terms));
    }
    plan_questions(questions, std::min(count, most_planned), covariance_);
    std::ranges::transform(questions, open.begin(), &Question::pair);
    open.resize(count);
    return open;
}

}  // namespace epitome::detail
