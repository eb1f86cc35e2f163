#include "ranking/kemeny/certainty.hpp"

#include <algorithm>

#include "ranking/kemeny/other_optima.hpp"
#include "ranking/kemeny/search.hpp"

namespace epitome::detail {
namespace {

/// Per item, whether a random walk over moves that cost nothing leaves it where it is.
std::vector<bool> unmoved_by_a_walk(PairVotes const& votes, WeakOrder order, Random& random,
                                    Work& work) {
    constexpr int most_idle_passes = 6;
    auto const first = positions_in(order);
    std::vector<bool> is_unmoved(order.size(), true);
    for (int idle = 0; idle < most_idle_passes && !work.spent(); ++idle) {
        move_each_item(votes, order, random, work);
        auto const positions = positions_in(order);
        for (std::size_t item = 0; item < positions.size(); ++item) {
            if (is_unmoved[item] && positions[item] != first[item]) {
                is_unmoved[item] = false;
                idle = -1;
            }
        }
    }
    return is_unmoved;
}

/// The nearer the bound is to the optimum, the more variables its reduced costs settle.
void tighten(CycleBound& bound, Work& work) {
    constexpr int most_rounds = 60;
    constexpr double near_enough = -0.005;
    for (int round = 0; round < most_rounds && bound.bound() < near_enough && !work.spent();
         ++round) {
        bound.improve(work);
    }
}

}  // namespace

std::vector<bool> certain_positions(PairVotes const& votes, WeakOrder const& optimum,
                                    Random& random, Work& work) {
    std::vector<bool> certain(optimum.size());
    auto const is_unmoved = unmoved_by_a_walk(votes, optimum, random, work);
    if (std::ranges::count(is_unmoved, true) == 0 || work.spent()) {
        return certain;
    }
    OrderModel const model(votes, optimum);
    CycleBound bound(model);
    tighten(bound, work);
    OtherOptima others(model, bound, work);
    constexpr double share_an_item = 0.2;  // So that a hard one leaves work for the others.
    for (std::size_t place = 0; place < optimum.size(); ++place) {
        Element const item = optimum[place].item;
        work.allow_share(share_an_item);
        certain[item] = is_unmoved[item] && !work.spent() && others.is_fixed(place);
    }
    work.allow_share(1);
    return certain;
}

}  // namespace epitome::detail
