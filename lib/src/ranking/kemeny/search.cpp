#include "ranking/kemeny/search.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace epitome::detail {
namespace {

/// Where an item may go among the others: ahead of the one at `index`, alone or tied with it.
struct Slot {
    std::size_t index = 0;
    bool joins = false;
    Weight cost = std::numeric_limits<Weight>::max();  ///< From that of standing first, alone.
};

/// The cheapest slot, and the cost of the one that the item has now.
struct Offer {
    Slot best;
    Weight present_cost = 0;
};

/// `slack` is 1 to take the last of the cheapest slots, and 0 for the first.
Offer offer_without_ties(PairVotes const& votes, Element item, std::span<Place const> others,
                         Slot present, Weight slack) {
    auto const margins = votes.margins.row(item);
    Weight half_cost = 0;
    Weight to_beat = slack;
    std::size_t best = 0;
    auto const pass = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            half_cost += margins[others[i].item];
            best = half_cost < to_beat ? i + 1 : best;
            to_beat = std::min(to_beat, half_cost + slack);
        }
    };
    pass(0, present.index);
    Weight const present_cost = 2 * half_cost;
    pass(present.index, others.size());
    return {{best, false, 2 * (to_beat - slack)}, present_cost};
}

Offer offer_with_ties(PairVotes const& votes, Element item, std::span<Place const> others,
                      Slot present, Weight slack) {
    auto const margins = votes.margins.row(item);
    auto const ties = votes.ties.row(item);
    Offer offer;
    auto const consider = [&](Slot slot) {
        if (slot.cost - slack < offer.best.cost) {
            offer.best = slot;
        }
        if (slot.index == present.index && slot.joins == present.joins) {
            offer.present_cost = slot.cost;
        }
    };
    Weight cost = 0;
    consider({0, false, cost});
    for (std::size_t begin = 0, end = 0; begin < others.size(); begin = end) {
        Weight margin = 0;
        Weight tied = 0;
        do {
            margin += margins[others[end].item];
            tied += ties[others[end].item];
        } while (++end < others.size() && others[end].tied);
        consider({begin, true, cost + margin - tied});
        cost += 2 * margin;
        consider({end, false, cost});
    }
    return offer;
}

/// Returns the change in cost.
Weight move_item(PairVotes const& votes, std::span<Place> order, std::size_t from, Random& random) {
    Element const item = order[from].item;
    bool const has_follower = from + 1 < order.size() && order[from + 1].tied;
    Slot present = {from, order[from].tied || has_follower};
    while (order[present.index].tied) {
        --present.index;
    }
    if (has_follower) {
        order[from + 1].tied = order[from].tied;
    }
    std::shift_left(order.begin() + from, order.end(), 1);

    std::uint64_t const coins = random.bits();
    auto const find_offer = votes.has_ties() ? offer_with_ties : offer_without_ties;
    auto const [best, present_cost] =
        find_offer(votes, item, order.first(order.size() - 1), present, coins & 1U);
    bool const stays = best.cost == present_cost && (coins & 6U) == 0;
    Slot const chosen = stays ? present : best;

    std::shift_right(order.begin() + chosen.index, order.end(), 1);
    order[chosen.index] = {item, false};
    if (chosen.joins) {
        order[chosen.index + 1].tied = true;
    }
    return best.cost - present_cost;
}

/// A random stretch of the order, which cuts no group.
std::span<Place> random_stretch(WeakOrder& order, Random& random) {
    constexpr std::size_t shortest = 6;
    constexpr std::size_t spread = 40;
    auto const length = std::min<std::size_t>(order.size(), shortest + random.below(spread));
    std::size_t begin = random.below(order.size() - length + 1);
    std::size_t end = begin + length;
    while (order[begin].tied) {
        --begin;
    }
    while (end < order.size() && order[end].tied) {
        ++end;
    }
    return std::span(order).subspan(begin, end - begin);
}

/// Exchanges two neighbouring blocks, which no move of one item can do at a gain.
void exchange_blocks(std::span<Place> stretch, Random& random) {
    std::size_t const middle = 1 + random.below(stretch.size() - 1);
    std::size_t const begin = random.below(middle);
    std::size_t const end = middle + 1 + random.below(stretch.size() - middle);
    stretch[begin].tied = stretch[middle].tied = false;
    std::rotate(stretch.begin() + begin, stretch.begin() + middle, stretch.begin() + end);
}

Weight upset_a_stretch(PairVotes const& votes, WeakOrder& order, Random& random, Work& work) {
    auto const stretch = random_stretch(order, random);
    WeakOrder trial(stretch.begin(), stretch.end());
    exchange_blocks(trial, random);
    descend(votes, trial, random, work);
    Weight const change = votes.cost(trial) - votes.cost(stretch);
    work.add(trial.size() * trial.size());
    if (change <= 0) {
        std::ranges::copy(trial, stretch.begin());
    }
    return std::min<Weight>(change, 0);
}

}  // namespace

Weight move_each_item(PairVotes const& votes, std::span<Place> order, Random& random, Work& work) {
    constexpr std::size_t steps_a_move = 50;
    std::size_t const steps_an_item = votes.has_ties() ? 4 : 2;
    WeakOrder turns(order.begin(), order.end());
    random.shuffle(turns);
    Weight change = 0;
    for (std::size_t i = 0; i < turns.size() && !work.spent(); ++i) {
        auto const place = std::ranges::find(order, turns[i].item, &Place::item);
        change += move_item(votes, order, place - order.begin(), random);
        work.add(steps_a_move + steps_an_item * order.size());
    }
    return change;
}

Weight descend(PairVotes const& votes, std::span<Place> order, Random& random, Work& work) {
    Weight change = 0;
    while (Weight const step = move_each_item(votes, order, random, work)) {
        change += step;
    }
    return change;
}

Weight search(PairVotes const& votes, WeakOrder& order, int patience, Weight wanted, Random& random,
              Work& work) {
    constexpr std::size_t items_a_stretch = 16;
    Weight change = 0;
    for (int idle = 0; idle < patience && -change < wanted && !work.spent();) {
        Weight const before = change;
        change += descend(votes, order, random, work);
        if (votes.has_ties()) {
            change += regroup(votes, order);
            work.add(2 * order.size() * order.size());
        }
        for (std::size_t i = 0; i <= order.size() / items_a_stretch && !work.spent(); ++i) {
            change += upset_a_stretch(votes, order, random, work);
        }
        idle = change < before ? 0 : idle + 1;
    }
    return change;
}

Weight regroup(PairVotes const& votes, std::span<Place> order) {
    struct Grouping {
        Weight cost = 0;  ///< From that of no ties.
        std::size_t groups = 0;
        std::size_t last_begin = 0;

        auto operator<=>(Grouping const&) const = default;
    };
    std::vector<Grouping> best(order.size() + 1);  // Of the first so many items.
    std::vector<Weight> tying(order.size());       // The cost of one group from here to `last`.
    Weight present = 0;
    for (std::size_t last = 0, present_begin = 0; last < order.size(); ++last) {
        present_begin = order[last].tied ? present_begin : last;
        best[last + 1] = {best[last].cost, best[last].groups + 1, last};
        Weight joining = 0;
        for (std::size_t begin = last; begin-- > 0;) {
            Element const item = order[last].item;
            joining -= votes.cost_before(item, order[begin].item) +
                       2 * Weight{votes.margins(item, order[begin].item)};
            tying[begin] += joining;
            present += begin == present_begin ? joining : 0;
            best[last + 1] = std::min(
                best[last + 1], {best[begin].cost + tying[begin], best[begin].groups + 1, begin});
        }
    }
    for (std::size_t end = order.size(); end > 0; end = best[end].last_begin) {
        for (std::size_t i = best[end].last_begin; i < end; ++i) {
            order[i].tied = i > best[end].last_begin;
        }
    }
    return best.back().cost - present;
}

}  // namespace epitome::detail
