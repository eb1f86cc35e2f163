/// What a curator's verdicts teach about the other pairs, and which to ask for next.
///
/// A Bayesian logistic regression corrects the log odds of `Evidence`. Each coefficient has a
/// normal prior about 0, so without verdicts nothing changes, and a few change little. The
/// posterior is taken as normal about its mode (Laplace's approximation).
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "consensus/candidates.hpp"
#include "consensus/evidence.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome::detail {

class Learner {
public:
    /// Fits the verdicts of `candidates`. Both arguments must outlive it.
    Learner(Candidates const& candidates, Evidence const& evidence);

    /// Up to `count` of the `open` pairs. A pair is worth more, the nearer its probability `p` is
    /// to even, and the less that the verdicts and the pairs before it in the queue tell about it.
    /// Those that are furthest from `cut`, above which pairs are kept, are not considered.
    [[nodiscard]] std::vector<std::size_t> queue(std::vector<std::size_t> open, std::size_t count,
                                                 std::span<double const> p, double cut) const;

    /// A nonzero feature, scaled so that its coefficient's prior has a variance of 1.
    struct Term {
        std::size_t index;
        double value;
    };

    /// What the verdicts add to the pair's log odds. `terms` is scratch space.
    [[nodiscard]] double correction(std::size_t pair, std::vector<Term>& terms) const;

private:
    void terms_of(std::size_t pair, std::vector<Term>& terms) const;
    void fit();

    Candidates const& candidates_;
    Evidence const& evidence_;
    /// The index of each voter's two coefficients, and of each coalition's one, if it has any.
    std::vector<std::optional<std::size_t>> voter_terms_;
    std::vector<std::optional<std::size_t>> coalition_terms_;

    std::vector<double> coefficients_;
    Matrix<double> covariance_;
};

}  // namespace epitome::detail
