#include "consensus/kinship.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/disjoint_sets.hpp"

namespace epitome::detail {
namespace {

/// Voters that all share this much of their mistakes are a family.
constexpr double family_overlap = 0.5;
/// The most that a voter of a declared family resembles one outside it.
constexpr double similarity_when_apart = 0.25;

bool are_both_undeclared(Candidates const& candidates, Voter a, Voter b) {
    return !candidates.declared_families[a] && !candidates.declared_families[b];
}

/// Joins two families if each voter of one is like each of the other, the closest voters first.
void join_similar_families(Candidates const& candidates, Kinship& kinship) {
    auto& families = kinship.families;
    std::vector<std::tuple<double, Voter, Voter>> links;
    // For two families, by their first voters: the least similarity between them.
    Matrix<double> least(families.size(), families.size(), 1);
    for (Voter a = 0; a < families.size(); ++a) {
        for (Voter b = 0; b < a; ++b) {
            double const similarity = kinship.similarity(a, b);
            least(families[a], families[b]) = least(families[b], families[a]) =
                std::min(least(families[a], families[b]), similarity);
            if (similarity >= family_overlap && are_both_undeclared(candidates, a, b)) {
                links.emplace_back(-similarity, a, b);
            }
        }
    }
    std::ranges::sort(links);
    for (auto const& [closeness, a, b] : links) {
        Voter const first = std::min(families[a], families[b]);
        Voter const second = std::max(families[a], families[b]);
        if (first != second && least(first, second) >= family_overlap) {
            std::ranges::replace(families, second, first);
            for (Voter other = 0; other < families.size(); ++other) {
                least(first, other) = least(other, first) =
                    std::min(least(first, other), least(second, other));
            }
        }
    }
}

/// Imposes the declared families. Where none is declared and all voters seem to be one family,
/// there is no outsider to tell their shared mistakes from the truth, so each stands alone.
Kinship settled(Kinship kinship, Candidates const& candidates) {
    auto& families = kinship.families;
    if (!candidates.declared_families[0] && std::ranges::max(families) == 0) {
        std::iota(families.begin(), families.end(), Voter{0});
    }
    for (Voter a = 0; a < families.size(); ++a) {
        for (Voter b = 0; b < families.size(); ++b) {
            if (!are_both_undeclared(candidates, a, b)) {
                double& similarity = kinship.similarity(a, b);
                similarity =
                    families[a] == families[b] ? 1 : std::min(similarity, similarity_when_apart);
            }
        }
    }
    return kinship;
}

}  // namespace

Matrix<double> overlaps(Candidates const& candidates, std::span<double const> weights) {
    Matrix<double> result(candidates.voters(), candidates.voters());
    for (std::size_t c = 0; c < weights.size(); ++c) {
        auto const& voters = candidates.coalitions[c].voters;
        for (std::size_t i = 0; i < voters.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                result(voters[i], voters[j]) += weights[c];
            }
        }
    }
    auto const own = candidates.by_voter(weights);
    for (Voter a = 0; a < own.size(); ++a) {
        result(a, a) = 1;
        for (Voter b = 0; b < a; ++b) {
            double const both = result(a, b);
            result(a, b) = result(b, a) =
                both > 0 ? std::min(1.0, both / (own[a] + own[b] - both)) : 0;
        }
    }
    return result;
}

std::vector<Voter> chains_of_voters(Candidates const& candidates, Matrix<double> const& agreement,
                                    double least_overlap) {
    auto const& declared = candidates.declared_families;
    DisjointSets<Voter> chains(candidates.voters());
    for (Voter a = 0; a < candidates.voters(); ++a) {
        for (Voter b = 0; b < a; ++b) {
            if (are_both_undeclared(candidates, a, b) ? agreement(a, b) >= least_overlap
                                                      : declared[a] == declared[b]) {
                chains.join(a, b);
            }
        }
    }
    return std::move(chains).roots();
}

Kinship kinship_by_pairs(Candidates const& candidates, Matrix<double> const& agreement) {
    Kinship kinship{agreement, chains_of_voters(candidates, agreement, near_copy_overlap)};
    for (double& similarity : kinship.similarity.values()) {
        similarity = (similarity * similarity) * (similarity * similarity);
    }
    return settled(std::move(kinship), candidates);
}

Kinship kinship_by_mistakes(Candidates const& candidates, Matrix<double> const& agreement,
                            Matrix<double> shared_mistakes) {
    Kinship kinship{std::move(shared_mistakes),
                    chains_of_voters(candidates, agreement, near_copy_overlap)};
    join_similar_families(candidates, kinship);
    return settled(std::move(kinship), candidates);
}

std::vector<double> novelties(std::span<Voter const> voters, Kinship const& kinship,
                              std::span<double const> merit) {
    std::vector<std::size_t> order(voters.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-merit[voters[i]], i); });
    std::vector<double> added(voters.size());
    for (std::size_t place = 0; place < order.size(); ++place) {
        auto const similarities = kinship.similarity.row(voters[order[place]]);
        double closest = 0;
        for (std::size_t before = 0; before < place; ++before) {
            closest = std::max(closest, similarities[voters[order[before]]]);
        }
        added[order[place]] = 1 - closest;
    }

    auto const family_of = [&](std::size_t i) { return kinship.families[voters[i]]; };
    std::ranges::stable_sort(order, {}, family_of);
    for (auto first = order.begin(); first != order.end();) {
        auto const last =
            std::ranges::upper_bound(first, order.end(), family_of(*first), {}, family_of);
        std::span const followers(first + 1, last);
        double largest = 0;
        double sum = 0;
        for (std::size_t const i : followers) {
            largest = std::max(largest, added[i]);
            sum += added[i];
        }
        for (std::size_t const i : followers) {
            added[i] *= sum > 0 ? largest / sum : 0;
        }
        first = last;
    }
    return added;
}

}  // namespace epitome::detail
