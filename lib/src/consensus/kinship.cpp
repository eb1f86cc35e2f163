#include "consensus/kinship.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/disjoint_sets.hpp"
#include "core/in_order.hpp"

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

/// The voters by falling merit.
struct Seniority {
    Seniority(Kinship const& kinship, std::span<double const> merit)
        : places(merit.size()), seniors(merit.size()) {
        std::vector<Voter> order(merit.size());
        std::iota(order.begin(), order.end(), Voter{0});
        std::ranges::stable_sort(order, std::greater(), [&](Voter voter) { return merit[voter]; });
        for (std::size_t place = 0; place < order.size(); ++place) {
            auto const similarities = kinship.similarity.row(order[place]);
            auto& own = seniors[order[place]];
            places[order[place]] = place;
            own.assign(order.begin(), order.begin() + place);
            std::ranges::sort(own, std::greater(), [&](Voter each) { return similarities[each]; });
        }
    }

    std::vector<std::size_t> places;
    std::vector<std::vector<Voter>> seniors;  ///< Those of more merit, the most similar first.
};

/// Gives the novelties of one coalition after another.
class NoveltyFinder {
public:
    NoveltyFinder(Kinship const& kinship, Seniority const& seniority)
        : kinship_(kinship),
          seniority_(seniority),
          is_present_(kinship.families.size()),
          families_(kinship.families.size()) {}

    std::vector<double> operator()(std::span<Voter const> voters) {
        for (Voter const voter : voters) {
            is_present_[voter] = 1;
            auto& first = families_[kinship_.families[voter]].first_place;
            first = std::min(first, seniority_.places[voter]);
        }
        std::vector<double> added(voters.size());
        for (std::size_t i = 0; i < voters.size(); ++i) {
            added[i] = 1 - closest_senior(voters[i], voters);
            if (auto* const family = family_followed_by(voters[i])) {
                family->largest = std::max(family->largest, added[i]);
                family->sum += added[i];
            }
        }
        for (std::size_t i = 0; i < voters.size(); ++i) {
            if (auto const* const family = family_followed_by(voters[i])) {
                added[i] *= family->sum > 0 ? family->largest / family->sum : 0;
            }
        }
        for (Voter const voter : voters) {
            is_present_[voter] = 0;
            families_[kinship_.families[voter]] = {};
        }
        return added;
    }

private:
    /// Of a family's voters in the coalition: the place of the best, and what the others add.
    struct Family {
        std::size_t first_place = max_consensus_inputs;
        double largest = 0;
        double sum = 0;
    };

    Family* family_followed_by(Voter voter) {
        Family& family = families_[kinship_.families[voter]];
        return family.first_place == seniority_.places[voter] ? nullptr : &family;
    }

    /// In a large coalition, one of the first few seniors is nearly always present.
    [[nodiscard]] double closest_senior(Voter voter, std::span<Voter const> voters) const {
        auto const similarities = kinship_.similarity.row(voter);
        std::span const seniors = seniority_.seniors[voter];
        for (Voter const senior : seniors.first(std::min(seniors.size(), voters.size()))) {
            if (is_present_[senior] != 0) {
                return similarities[senior];
            }
        }
        double closest = 0;
        for (Voter const other : voters) {
            bool const is_senior = seniority_.places[other] < seniority_.places[voter];
            closest = std::max(closest, is_senior ? similarities[other] : 0);
        }
        return closest;
    }

    Kinship const& kinship_;
    Seniority const& seniority_;
    std::vector<std::uint8_t> is_present_;
    std::vector<Family> families_;
};

}  // namespace

Matrix<double> overlaps(Candidates const& candidates, std::span<double const> weights,
                        Execution const& execution) {
    Matrix<double> result(candidates.voters(), candidates.voters());
    // Each thread has rows of its own, so every sum is taken in the order of the coalitions.
    std::size_t const shares = std::min<std::size_t>(thread_count(execution), result.rows());
    parallel_for(shares, execution, [&](std::size_t share, int) {
        std::vector<std::uint8_t> is_own(result.rows());
        for (auto row = share; row < result.rows(); row += shares) {
            is_own[row] = 1;
        }
        for (std::size_t c = 0; c < weights.size(); ++c) {
            std::span const voters = candidates.coalitions[c].voters;
            double const weight = weights[c];
            for (std::size_t i = 1; i < voters.size(); ++i) {
                auto const row = result.row(voters[i]);
                for (Voter const other : voters.first(is_own[voters[i]] * i)) {
                    row[other] += weight;
                }
            }
        }
    });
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

std::vector<std::vector<double>> novelties(Candidates const& candidates, Kinship const& kinship,
                                           std::span<double const> merit,
                                           Execution const& execution) {
    constexpr std::size_t coalitions_in_chunk = 1024;
    Seniority const seniority(kinship, merit);
    std::vector<std::vector<double>> added(candidates.coalitions.size());
    for_each_chunk(added.size(), coalitions_in_chunk, execution,
                   [&](std::size_t first, std::size_t last, int) {
                       NoveltyFinder find(kinship, seniority);
                       for (auto c = first; c < last; ++c) {
                           added[c] = find(candidates.coalitions[c].voters);
                       }
                   });
    return added;
}

}  // namespace epitome::detail
