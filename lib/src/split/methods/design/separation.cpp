#include "split/methods/design/separation.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

class Separator {
public:
    explicit Separator(Allocation& allocation)
        : allocation_(allocation),
          problem_(allocation.problem()),
          random_(derive_key(problem_.task().seed, "apart")),
          free_(problem_.units().shuffled(random_.bits(), {1})),
          best_(allocation.misses()) {
        std::erase_if(free_, [&](Unit unit) { return problem_.units().pin(unit) != unassigned; });
        by_kind_ = free_;
        std::ranges::stable_sort(by_kind_, {}, [&](Unit u) { return problem_.units().kind(u); });
    }

    void run() {
        std::size_t const units = free_.size();
        std::size_t const patience =
            std::min<std::size_t>(4'000'000, 500 * units * units) + 20 * units;
        for (bool tried = true; tried && best_ != Misses{} && idle_work_ < patience;) {
            tried = false;
            for (std::size_t i = 0; i < units && idle_work_ < patience; ++i) {
                if (allocation_.is_in_the_way(free_[i])) {
                    step(free_[i]);
                    tried = true;
                }
            }
            idle_work_ += units / 4;
            report_progress(problem_.task().execution, 1);
        }
        for (; !since_best_.empty(); since_best_.pop_back()) {
            allocation_.apply(since_best_.back());
        }
    }

private:
    static constexpr std::size_t candidates = 48;

    /// The weights keep the order of the demands, but let the search pass through a small miss of a
    /// weightier one.
    [[nodiscard]] std::int64_t cost() const {
        auto const& [sizes, apart, strata] = allocation_.misses();
        return 8 * sizes + 6 * apart + strata;
    }

    /// Half are swaps with units of the same kind, which keep the sizes and the strata.
    Change propose(Unit unit, std::span<Unit const> alike, std::size_t turn) {
        if (turn % 8 == 7) {
            return {unit, static_cast<Part>(random_.below(problem_.parts())), unit};
        }
        auto const pool = turn % 2 == 0 ? alike : free_;
        Unit const partner = pool[random_.below(pool.size())];
        return {unit, allocation_.labels()[partner], partner};
    }

    void step(Unit unit) {
        constexpr double chance_of_a_loss = 0.05;
        auto const kind = [&](Unit any) { return problem_.units().kind(any); };
        auto const alike = std::ranges::equal_range(by_kind_, kind(unit), {}, kind);
        auto const before = cost();
        auto least = std::numeric_limits<std::int64_t>::max();
        Change chosen = {unit, allocation_.labels()[unit], unit};
        for (std::size_t turn = 0; turn < candidates; ++turn) {
            auto const change = propose(unit, {alike.begin(), alike.end()}, turn);
            if (change.to == allocation_.labels()[unit]) {
                continue;
            }
            auto const undo = allocation_.apply(change);
            if (cost() < least) {
                least = cost();
                chosen = change;
            }
            allocation_.apply(undo);
        }
        idle_work_ += candidates;
        if (least <= before || random_.uniform() < chance_of_a_loss) {
            since_best_.push_back(allocation_.apply(chosen));
        }
        if (allocation_.misses() < best_) {
            best_ = allocation_.misses();
            since_best_.clear();
            idle_work_ = 0;
        }
    }

    Allocation& allocation_;
    Problem const& problem_;
    Random random_;
    std::vector<Unit> free_;
    std::vector<Unit> by_kind_;
    Misses best_;
    std::vector<Change> since_best_;  ///< What undoes each change.
    std::size_t idle_work_ = 0;       ///< Candidates tried since the last progress.
};

}  // namespace

void separate(Allocation& allocation) {
    Separator(allocation).run();
}

}  // namespace epitome::detail
