#include "consensus/variants.hpp"

#include <utility>
#include <vector>

#include "consensus/kinship.hpp"

namespace epitome::detail {
namespace {

/// Groups are chains of voters with an overlap of 0.85, then of 0.8, and so on down to 0.4.
constexpr int tightest_twentieths = 17;
constexpr int loosest_twentieths = 8;

/// In a smaller group, two voters are a majority, so it cannot show camps.
constexpr std::size_t fewest_variants = 4;
/// The most pairs that a minority of two or more may have, for each pair of the majority.
constexpr double most_in_camps = 0.1;
/// Of the pairs on which outsiders agree, the group's majority must lack more than this share.
constexpr double least_lacked = 0.05;

/// Counts of pairs.
struct GroupProfile {
    std::size_t members = 0;
    double of_majority = 0;
    double of_minority = 0;
    double of_outsiders = 0;  ///< Those of two or more families outside the group.
    double of_both = 0;       ///< Those of the outsiders and the majority.

    [[nodiscard]] bool shows_variants() const {
        return members >= fewest_variants && of_minority <= most_in_camps * of_majority &&
               of_outsiders - of_both > least_lacked * of_outsiders;
    }
};

/// By each group's first voter. Each family lies within one group.
std::vector<GroupProfile> profiles_of(Candidates const& candidates, std::span<Voter const> groups,
                                      std::span<Voter const> families) {
    std::vector<GroupProfile> profiles(groups.size());
    for (Voter const group : groups) {
        ++profiles[group].members;
    }
    double shared = 0;
    std::vector<std::size_t> votes(groups.size());
    std::vector<std::size_t> families_within(groups.size());
    std::vector<Coalition const*> last_with(groups.size());
    for (auto const& coalition : candidates.coalitions) {
        std::size_t all_families = 0;
        for (Voter const voter : coalition.voters) {
            ++votes[groups[voter]];
            if (std::exchange(last_with[families[voter]], &coalition) != &coalition) {
                ++families_within[groups[voter]];
                ++all_families;
            }
        }
        auto const pairs = static_cast<double>(coalition.pairs);
        shared += all_families > 1 ? pairs : 0;
        for (Voter const voter : coalition.voters) {
            auto const own = std::exchange(votes[groups[voter]], 0);
            if (own == 0) {
                continue;
            }
            auto& profile = profiles[groups[voter]];
            auto const outsiders = all_families - std::exchange(families_within[groups[voter]], 0);
            bool const is_majority = 2 * own > profile.members;
            profile.of_majority += is_majority ? pairs : 0;
            profile.of_minority += !is_majority && own > 1 ? pairs : 0;
            profile.of_both += is_majority && outsiders > 1 ? pairs : 0;
            // This pair is about to be counted for every group, but needs this one to be shared.
            profile.of_outsiders -= all_families > 1 && outsiders < 2 ? pairs : 0;
        }
    }
    for (auto& profile : profiles) {
        profile.of_outsiders += shared;
    }
    return profiles;
}

}  // namespace

Matrix<double> with_variants_as_copies(Candidates const& candidates, Matrix<double> agreement) {
    std::vector<Voter> judged;
    for (int twentieths = tightest_twentieths; twentieths >= loosest_twentieths; --twentieths) {
        auto const groups = chains_of_voters(candidates, agreement, twentieths / 20.0);
        // To judge the same groups again could only repeat the finding, unless that joined some.
        if (groups == std::exchange(judged, groups)) {
            continue;
        }
        auto const profiles = profiles_of(
            candidates, groups, chains_of_voters(candidates, agreement, near_copy_overlap));
        for (Voter a = 0; a < groups.size(); ++a) {
            if (!candidates.declared_families[a] && profiles[groups[a]].shows_variants()) {
                judged.clear();
                for (Voter b = 0; b < groups.size(); ++b) {
                    agreement(a, b) = groups[a] == groups[b] ? 1 : agreement(a, b);
                }
            }
        }
    }
    return agreement;
}

}  // namespace epitome::detail
