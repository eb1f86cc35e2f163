#include "ranking/kemeny/order_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace epitome::detail {
namespace {

constexpr int fixed_one = 8192;
constexpr int least_shortfall = 8;

/// Calls `visit` with each index from `begin` on at which first + sign × second is below `limit`,
/// for as long as it returns true. Most blocks have none, which vector instructions see at once.
template <int sign, class Visit>
void for_each_below(std::span<std::int16_t const> first, std::span<std::int16_t const> second,
                    std::size_t begin, int limit, Visit const& visit) {
    constexpr std::size_t block = 64;
    auto const sum = [&](std::size_t i) {
        return static_cast<std::int16_t>(first[i] + sign * second[i]);
    };
    for (; begin < first.size(); begin += block) {
        std::size_t const end = std::min(first.size(), begin + block);
        std::int16_t least = 2 * fixed_one;
        for (std::size_t i = begin; i < end; ++i) {
            least = std::min(least, sum(i));
        }
        for (std::size_t i = begin; least < limit && i < end; ++i) {
            if (sum(i) < limit && !visit(i)) {
                return;
            }
        }
    }
}

}  // namespace

OrderModel::OrderModel(PairVotes const& votes, WeakOrder anchor)
    : votes_(votes),
      anchor_(std::move(anchor)),
      anchor_cost_(votes.cost(anchor_)),
      levels_(size()),
      costs_(1 + size() * (size() - 1) / (votes.has_ties() ? 1 : 2)) {
    for (std::size_t a = 1; a < size(); ++a) {
        levels_[a] = anchor_[a].tied ? levels_[a - 1] : a;
    }
    // Without ties a variable reverses a pair, which costs twice its margin.
    std::int32_t divisor = 0;
    for (std::size_t a = 0; a < size(); ++a) {
        for (std::size_t b = 0; b < (votes.has_ties() ? size() : a); ++b) {
            if (b != a) {
                Literal const literal = before(a, b);
                auto const cost =
                    static_cast<std::int32_t>(votes.cost_before(anchor_[a].item, anchor_[b].item));
                costs_[variable_of(literal)] = sign_of(literal) * cost;
                divisor = divisor == 1 ? 1 : std::gcd(divisor, cost);
            }
        }
    }
    if (divisor > 1) {
        std::ranges::for_each(costs_, [&](std::int32_t& cost) { cost /= divisor; });
    }
    unit_ = Weight{std::max(divisor, 1)} * (votes.has_ties() ? 1 : 2);
}

std::pair<std::size_t, std::size_t> OrderModel::places_of(std::size_t variable) const {
    std::size_t const pair = (variable - 1) / (votes_.has_ties() ? 2 : 1);
    auto const later =
        static_cast<std::size_t>(1 + std::sqrt(static_cast<double>(1 + 8 * pair))) / 2;
    std::size_t const earlier = pair - later * (later - 1) / 2;
    bool const is_backwards = votes_.has_ties() && variable % 2 == 0;
    return is_backwards ? std::pair(later, earlier) : std::pair(earlier, later);
}

RelaxedOrder::RelaxedOrder(OrderModel const& model)
    : model_(model), before_(model.size(), model.size()), after_(model.size(), model.size()) {}

void RelaxedOrder::assign(std::span<float const> values, Work& work) {
    constexpr std::size_t tile = 32;  // So that the writes down the columns stay in the cache.
    auto const value_of = [&](Literal literal) {
        float const value = std::clamp(values[variable_of(literal)], 0.0F, 1.0F);
        int const fixed = (static_cast<int>(value * (2 * fixed_one)) + 1) / 2;
        return static_cast<std::int16_t>(sign_of(literal) > 0 ? fixed : fixed_one - fixed);
    };
    std::size_t const size = model_.size();
    for (std::size_t first = 0; first < size; first += tile) {
        for (std::size_t b = first + 1; b < size; ++b) {
            for (std::size_t a = first; a < std::min(b, first + tile); ++a) {
                before_(a, b) = after_(b, a) = value_of(model_.before(a, b));
                before_(b, a) = after_(a, b) = value_of(model_.before(b, a));
            }
        }
    }
    work.add(5 * size * size);
}

// The anchor satisfies every clause, so a broken one has a literal that is true of the anchor and
// has fallen below 1. Only the pairs with such a literal need a look.
bool RelaxedOrder::find_broken(std::function<bool(Clause const&)> const& take, Work& work) const {
    bool const has_ties = model_.votes().has_ties();
    std::size_t const size = model_.size();
    for (std::size_t a = 0; a < size; ++a) {
        for (std::size_t b = has_ties ? 0 : a + 1; b < size; ++b) {
            int const in_anchor = b != a && sign_of(model_.before(a, b)) < 0 ? fixed_one : 0;
            if (before_(a, b) == in_anchor) {
                continue;
            }
            has_ties ? find_broken_with_ties(a, b, take) : find_broken_cycles(a, b, take);
            work.add(20 + (has_ties ? size / 2 : (size - a) / 4));
        }
        work.add(size);
        if (work.spent()) {
            return false;
        }
    }
    return true;
}

// A cycle is looked for from its earliest place, a.
void RelaxedOrder::find_broken_cycles(std::size_t a, std::size_t b,
                                      std::function<bool(Clause const&)> const& take) const {
    int const limit = fixed_one - before_(a, b) - least_shortfall;
    for_each_below<1>(before_.row(b), after_.row(a), a + 1, limit, [&](std::size_t c) {
        return c == b || take({model_.before(a, b), model_.before(b, c), model_.before(c, a)});
    });
}

void RelaxedOrder::find_broken_with_ties(std::size_t a, std::size_t b,
                                         std::function<bool(Clause const&)> const& take) const {
    auto const offer = [&](std::size_t first, std::size_t middle, std::size_t last) {
        return first == middle || middle == last || first == last ||
               take({negation(model_.before(first, last)), model_.before(first, middle),
                     model_.before(middle, last)});
    };
    int const value = before_(a, b);
    if (sign_of(model_.before(a, b)) < 0) {
        int const limit = -value - least_shortfall;
        for_each_below<-1>(before_.row(b), before_.row(a), 0, limit,
                           [&](std::size_t c) { return offer(a, b, c); });
        for_each_below<-1>(after_.row(a), after_.row(b), 0, limit,
                           [&](std::size_t c) { return offer(c, a, b); });
        return;
    }
    if (value + before_(b, a) > fixed_one + least_shortfall) {
        take({never, negation(model_.before(std::min(a, b), std::max(a, b))),
              negation(model_.before(std::max(a, b), std::min(a, b)))});
    }
    for_each_below<1>(before_.row(a), after_.row(b), 0, value - least_shortfall,
                      [&](std::size_t c) { return offer(a, c, b); });
}

PairVotes RelaxedOrder::as_votes() const {
    std::size_t const size = model_.size();
    std::size_t const tied_size = model_.votes().has_ties() ? size : 0;
    PairVotes votes = {{size, size}, {tied_size, tied_size}};
    for (std::size_t a = 0; a < size; ++a) {
        for (std::size_t b = 0; b < size; ++b) {
            Element const first = model_.anchor()[a].item;
            Element const second = model_.anchor()[b].item;
            votes.margins(first, second) = before_(a, b) - after_(a, b);
            if (tied_size > 0) {
                votes.ties(first, second) = std::max(0, fixed_one - before_(a, b) - after_(a, b));
            }
        }
    }
    return votes;
}

WeakOrder RelaxedOrder::rounded() const {
    std::vector<Weight> scores(model_.size());
    for (std::size_t a = 0; a < model_.size(); ++a) {
        auto const sum = [&](auto const& values) {
            return std::accumulate(values.row(a).begin(), values.row(a).end(), 0);
        };
        scores[model_.anchor()[a].item] = sum(after_) - sum(before_);
    }
    return order_by(scores, model_.votes().has_ties());
}

}  // namespace epitome::detail
