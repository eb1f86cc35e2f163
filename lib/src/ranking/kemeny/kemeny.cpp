#include "ranking/kemeny/kemeny.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <utility>

#include "core/parallel.hpp"
#include "ranking/kemeny/certainty.hpp"
#include "ranking/kemeny/component.hpp"
#include "ranking/kemeny/components.hpp"
#include "ranking/kemeny/subsets.hpp"

namespace epitome::detail {
namespace {

struct Stage {
    void (Component::*run)(Work&);
    double work;
    double work_under_time_limit;
    double progress;  ///< The share of the progress bar at its end.
};

constexpr std::array stages = {
    Stage{&Component::search_briefly, 3e8, 3e8, 0.05},
    Stage{&Component::raise_bound, 1.1e9, Work::unlimited, 0.35},
    Stage{&Component::search_at_length, 5e8, 5e9, 0.45},
    Stage{&Component::branch_and_cut, 5e9, Work::unlimited, 0.9},
};

constexpr double work_for_certainty = 3e8;

/// Above this size, search and bound are quicker than the subsets.
constexpr std::size_t most_items_quick_by_subsets = 13;

/// Items that stand together in every optimum.
struct Block {
    std::vector<Element> items;
    WeakOrder order = {};  ///< In the numbers of the whole.
    std::vector<Component const*> components = {};
};

/// The part of an order that holds `items`, which must be listed in that order.
WeakOrder part_of(std::span<Element const> items, std::span<Element const> positions) {
    WeakOrder part(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        part[i] = {items[i], i > 0 && positions[items[i]] == positions[items[i - 1]]};
    }
    return part;
}

class Solver {
public:
    Solver(PairVotes const& votes, KemenyOptions const& options)
        : votes_(votes),
          options_(options),
          budget_(options.time_limit, options.execution),
          certain_(votes.items()) {}

    KemenyOrder solve(WeakOrder const& start) {
        auto const positions = positions_in(start);
        for (auto& items : strong_components(votes_, start, Agreeing::every_optimum)) {
            Block& block = blocks_.emplace_back(Block{std::move(items)});
            if (!solve_by_subsets(block)) {
                split(block, positions);
            }
        }
        run_stages();
        KemenyOrder result;
        std::vector<Block const*> proved;
        for (Block& block : blocks_) {
            Weight const gap = gather(block);
            result.gap += gap;
            result.order.insert(result.order.end(), block.order.begin(), block.order.end());
            if (gap == 0 && !block.components.empty()) {
                proved.push_back(&block);
            }
        }
        components_.clear();
        find_certain(proved);
        if (votes_.items() > most_subset_items && votes_.cost(start) == votes_.cost(result.order)) {
            result.order = start;
        }
        result.certain = std::move(certain_);
        return result;
    }

private:
    bool solve_by_subsets(Block& block) {
        if (block.items.size() > (votes_.items() <= most_subset_items
                                      ? most_subset_items
                                      : most_items_quick_by_subsets)) {
            return false;
        }
        std::vector<Element> items = block.items;
        std::ranges::sort(items);
        PairVotes const votes = votes_.among(items);
        if (votes.has_ties()) {
            return false;
        }
        auto const [order, certain] = order_by_subsets(votes);
        for (Place const place : order) {
            block.order.push_back({items[place.item]});
            certain_[items[place.item]] = certain[place.item];
        }
        return true;
    }

    void split(Block& block, std::span<Element const> positions) {
        for (auto const& items :
             strong_components(votes_, part_of(block.items, positions), Agreeing::some_optimum)) {
            block.components.push_back(&components_.emplace_back(
                votes_, part_of(items, positions), derive_key(options_.seed, components_.size())));
        }
    }

    /// The small components go first, and what they leave of their shares goes to the large ones.
    void run_stages() {
        double progress = 0;
        for (Stage const& stage : stages) {
            std::vector<Component*> open;
            double items_left = 0;
            for (Component& component : components_) {
                if (component.gap() > 0) {
                    open.push_back(&component);
                    items_left += static_cast<double>(component.size());
                }
            }
            std::ranges::stable_sort(open, {}, &Component::size);
            Work work(budget_, options_.time_limit ? stage.work_under_time_limit : stage.work,
                      std::exchange(progress, stage.progress), stage.progress);
            for (Component* const component : open) {
                auto const items = static_cast<double>(component->size());
                work.allow_share(items / std::exchange(items_left, items_left - items));
                (component->*stage.run)(work);
            }
        }
    }

    /// Joins the block's components. Returns the sum of their gaps.
    static Weight gather(Block& block) {
        Weight gap = 0;
        for (Component const* const component : block.components) {
            auto const order = component->order();
            block.order.insert(block.order.end(), order.begin(), order.end());
            gap += component->gap();
        }
        return gap;
    }

    void find_certain(std::vector<Block const*>& proved) {
        Work work(budget_, work_for_certainty * (options_.time_limit ? 10 : 1),
                  stages.back().progress, 1);
        Random random(options_.seed);
        std::ranges::stable_sort(proved, {},
                                 [](Block const* block) { return block->order.size(); });
        for (Block const* const block : proved) {
            WeakOrder order = block->order;
            auto const items = number_by_place(order);
            auto const certain = certain_positions(votes_.among(items), order, random, work);
            for (std::size_t i = 0; i < items.size(); ++i) {
                certain_[items[i]] = certain[i];
            }
        }
    }

    PairVotes const& votes_;
    KemenyOptions const& options_;
    Budget budget_;
    std::vector<Block> blocks_;
    std::deque<Component> components_;
    std::vector<bool> certain_;
};

}  // namespace

KemenyOrder kemeny_order(PairVotes const& votes, WeakOrder const& start,
                         KemenyOptions const& options) {
    KemenyOrder result = Solver(votes, options).solve(start);
    report_progress(options.execution, 1);
    return result;
}

Weight gap_to_cycle_bound(PairVotes const& votes, WeakOrder const& order, Budget& budget) {
    Component all(votes, order, 0);
    for (Stage const& stage : std::span(stages).first(2)) {
        Work work(budget, stage.work, 0, 0);
        (all.*stage.run)(work);
    }
    return votes.cost(order) - all.bound();
}

}  // namespace epitome::detail
