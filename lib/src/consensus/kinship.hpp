/// How alike the voters are, and how much each vote adds to those of the voters like it.
#pragma once

#include <span>
#include <vector>

#include "consensus/candidates.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome::detail {

/// For two voters, the weight of the pairs that both propose over that of the pairs that either
/// does. `weights` has the sum for each coalition.
[[nodiscard]] Matrix<double> overlaps(Candidates const& candidates, std::span<double const> weights,
                                      Execution const& execution);

/// Two voters that share this much of their pairs are near copies.
constexpr double near_copy_overlap = 0.9;

/// Joins the declared families, and the other voters that have such an overlap. For each voter, the
/// result has the first of its chain.
[[nodiscard]] std::vector<Voter> chains_of_voters(Candidates const& candidates,
                                                  Matrix<double> const& agreement,
                                                  double least_overlap);

struct Kinship {
    Matrix<double> similarity;    ///< From 0, for independent voters, to 1, for copies.
    std::vector<Voter> families;  ///< For each voter, the first of its family.
};

/// From the overlaps of all pairs. Good inputs overlap because they are right, so only near copies
/// form a family here.
[[nodiscard]] Kinship kinship_by_pairs(Candidates const& candidates,
                                       Matrix<double> const& agreement);

/// From the overlaps of the doubtful pairs: independent inputs seldom make the same mistake.
[[nodiscard]] Kinship kinship_by_mistakes(Candidates const& candidates,
                                          Matrix<double> const& agreement,
                                          Matrix<double> shared_mistakes);

/// For each coalition, what each of its voters adds to those of more `merit`: 1 less its greatest
/// similarity to one of them. After a family's first vote, its others together add only as much as
/// the largest of them.
[[nodiscard]] std::vector<std::vector<double>> novelties(Candidates const& candidates,
                                                         Kinship const& kinship,
                                                         std::span<double const> merit,
                                                         Execution const& execution);

}  // namespace epitome::detail
