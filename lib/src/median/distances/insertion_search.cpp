#include "median/distances/insertion_search.hpp"

#include <algorithm>
#include <span>

#include "correspondence/inverse.hpp"

namespace epitome::detail {
namespace {

class InsertionSearch final : public LocalSearch {
public:
    explicit InsertionSearch(Preferences const& preferences)
        : preferences_(preferences),
          items_(preferences.items()),
          reach_(preferences.tabled() ? items_ : untabled_reach) {}

    void descend(Correspondence& member, Random& random, Budget& budget) const override {
        // Far from a local optimum, a short reach takes very many passes, each for little.
        std::size_t const most_tries = most_passes * items_;
        constexpr std::size_t items_between_checks = 8;
        Correspondence order = inverse(member, items_);
        Correspondence turns = order;
        random.shuffle(turns);
        for (std::size_t idle = 0, tried = 1; idle < items_ && tried <= most_tries; ++tried) {
            std::size_t const from = member[turns[tried % items_]];
            std::size_t const to = best_position(order, from);
            idle = to == from ? idle + 1 : 0;
            move(order, member, from, to);
            if (tried % items_between_checks == 0 && budget.spent()) {
                return;
            }
        }
    }

    void mutate(Correspondence& member, Random& random) const override {
        constexpr std::size_t longest_stretch = 32;
        Correspondence order = inverse(member, items_);
        for (auto count = 1 + items_ / (2 * longest_stretch); count > 0; --count) {
            auto const length = std::min<std::size_t>(items_, 4 + random.below(longest_stretch));
            random.shuffle(std::span(order).subspan(random.below(items_ - length + 1), length));
        }
        member = inverse(order, items_);
    }

    /// Where both rankings have the same items in a stretch, its order matters to nothing else.
    void absorb(Correspondence& member, CorrespondenceView donor) const override {
        Correspondence const own_order = inverse(member, items_);
        Correspondence const donor_order = inverse(donor, items_);
        for (std::size_t begin = 0, end = 0, i = 0; i < items_; ++i) {
            end = std::max<std::size_t>(end, donor[own_order[i]] + 1);
            if (end > i + 1) {
                continue;
            }
            auto const own = std::span(own_order).subspan(begin, end - begin);
            auto const offered = std::span(donor_order).subspan(begin, end - begin);
            if (own.size() <= reach_ &&
                preferences_.disagreement(offered) < preferences_.disagreement(own)) {
                for (Element const item : own) {
                    member[item] = donor[item];
                }
            }
            begin = end;
        }
    }

    double pass_cost() const override {
        return static_cast<double>(items_ * reach_ *
                                   (preferences_.tabled() ? 1 : preferences_.voters()));
    }

    bool has_deep_traps() const override { return true; }

private:
    static constexpr std::size_t untabled_reach = 128;
    static constexpr std::size_t most_passes = 30;

    [[nodiscard]] std::size_t best_position(CorrespondenceView order, std::size_t from) const {
        std::size_t best = from;
        Weight best_gain = 0;
        auto const consider = [&](std::size_t position, Weight gain) {
            if (gain > best_gain) {
                best_gain = gain;
                best = position;
            }
        };
        Weight gain = 0;
        for (std::size_t step = 1; step <= std::min(reach_, from); ++step) {
            gain += preferences_.margin(order[from], order[from - step]);
            consider(from - step, gain);
        }
        gain = 0;
        for (std::size_t step = 1; step <= std::min(reach_, items_ - 1 - from); ++step) {
            gain -= preferences_.margin(order[from], order[from + step]);
            consider(from + step, gain);
        }
        return best;
    }

    static void move(Correspondence& order, Correspondence& ranking, std::size_t from,
                     std::size_t to) {
        Element const item = order[from];
        while (from != to) {
            std::size_t const next = from < to ? from + 1 : from - 1;
            order[from] = order[next];
            ranking[order[from]] = static_cast<Element>(from);
            from = next;
        }
        order[to] = item;
        ranking[item] = static_cast<Element>(to);
    }

    Preferences const& preferences_;
    std::size_t items_;
    std::size_t reach_;
};

}  // namespace

std::unique_ptr<LocalSearch> insertion_search(Preferences const& preferences) {
    return std::make_unique<InsertionSearch>(preferences);
}

}  // namespace epitome::detail
