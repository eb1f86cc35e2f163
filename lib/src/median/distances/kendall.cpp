/// Kendall's distance: the pairs of items that two rankings put in different orders.
///
/// Up to `most_items_tabled` the votes on all pairs are kept, and the median is Kemeny's solver's.
/// Longer rankings are improved a stretch at a time.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "median/distances/ranked_inputs.hpp"
#include "median/search/population.hpp"
#include "ranking/groups.hpp"
#include "ranking/inversions.hpp"
#include "ranking/kemeny/kemeny.hpp"
#include "ranking/kemeny/search.hpp"
#include "ranking/pair_scans.hpp"

namespace epitome::detail {
namespace {

/// Roughly the operations of one SOD by its definition.
double work_of_sod(RankingSet const& rankings) {
    constexpr double work_an_entry = 16;
    auto entries = static_cast<double>(3 * rankings.items());
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        entries += static_cast<double>(rankings[k].size() + 1);
    }
    return work_an_entry * entries;
}

/// The SOD of each input's completion: by one pass over all pairs, or one input after another if
/// that is quicker. Under a time limit, those nearest to Borda's order go first, and any for which
/// a third of the limit is too short have an infinite SOD.
std::vector<double> sods_of_completions(RankedInputs const& ranked, Binding const& binding) {
    constexpr std::size_t most_long_rankings = 1000;
    constexpr double most_work = 1e11;
    constexpr double work_a_second = 1e9;
    RankingSet const& rankings = ranked.rankings;
    MarginCounter const counter(rankings, ranked.unranked);
    if (rankings.items() > most_items_tabled && rankings.size() > most_long_rankings &&
        counter.work() > most_work) {
        throw InputError(
            fmt::format(
                "the kendall distance takes at most {} rankings of so many items, not {}. Give ",
                most_long_rankings, rankings.size()) +
            mention("distance", "footrule"));
    }
    auto const limit = binding.options.evolutionary.time_limit;
    double const seconds = limit ? std::max(*limit / 3, 0.1) : HUGE_VAL;
    if (3 * counter.work() < std::min(work_of_sod(rankings) * static_cast<double>(rankings.size()),
                                      seconds * work_a_second)) {
        auto sods =
            excesses_of_completions(counter, ranked.borda, ranked.may_tie, binding.execution);
        double const base = ranked.sod_by_definition(ranked.borda);
        std::ranges::for_each(sods, [&](double& sod) { sod += base; });
        return sods;
    }
    auto const to_borda = kendall_distances(rankings, ranking_at(ranked.borda), Unranked::last);
    std::vector<std::size_t> turns(rankings.size());
    std::iota(turns.begin(), turns.end(), 0);
    std::ranges::sort(turns, {}, [&](std::size_t k) { return to_borda[k]; });
    std::vector<double> sods(rankings.size(), HUGE_VAL);
    Stopwatch const stopwatch;
    parallel_for(turns.size(), binding.execution, [&](std::size_t turn, int) {
        if (turn == 0 || stopwatch.seconds() < seconds) {
            sods[turns[turn]] = ranked.sod_by_definition(ranked.completion(turns[turn]));
        }
    });
    return sods;
}

/// Each item in turn moves to its best place. `votes` is null for long rankings.
class InsertionSearch final : public LocalSearch {
public:
    InsertionSearch(MarginCounter const& counter, PairVotes const* votes, bool may_tie)
        : counter_(counter), votes_(votes), may_tie_(may_tie) {}

    void descend(Correspondence& member, Random& random, Budget& budget) const override {
        WeakOrder order = order_at(member, votes_ != nullptr ? votes_->has_ties() : may_tie_);
        if (votes_ == nullptr) {
            improve_by_stretches(counter_, may_tie_, order, random, budget);
        } else {
            Work work(budget, Work::unlimited, 0, 0);
            detail::descend(*votes_, order, random, work);
            if (may_tie_) {
                regroup(*votes_, order);
            }
        }
        member = positions_in(order);
    }

    void mutate(Correspondence& member, Random& random) const override {
        constexpr std::size_t longest_stretch = 32;
        std::size_t const items = member.size();
        WeakOrder order = order_at(member, false);
        for (auto count = 1 + items / (2 * longest_stretch); count > 0; --count) {
            auto const length = std::min<std::size_t>(items, 4 + random.below(longest_stretch));
            random.shuffle(std::span(order).subspan(random.below(items - length + 1), length));
        }
        member = positions_in(order);
    }

    double pass_cost() const override {
        return std::pow(static_cast<double>(counter_.inputs().items()), 2);
    }

    bool has_deep_traps() const override { return true; }

private:
    MarginCounter const& counter_;
    PairVotes const* votes_;
    bool may_tie_;
};

class KendallObjective final : public OnRankings<Objective> {
public:
    KendallObjective(HeldRankings held, Binding const& binding, Stopwatch const& since_start)
        : OnRankings(std::move(held)),
          options_(binding.options.evolutionary),
          since_start_(since_start),
          counter_(ranked.rankings, ranked.unranked) {
        if (ranked.rankings.items() <= most_items_tabled) {
            votes_ = counter_.table(ranked.may_tie, binding.execution);
            sod_of_all_tied_ = ranked.sod_by_definition(ranked.borda) -
                               static_cast<double>(votes_->cost(order_at(ranked.borda, false))) / 2;
        }
    }

    double distance(CorrespondenceView a, CorrespondenceView b) const override {
        return static_cast<double>(ranked.may_tie ? kendall_distance(untied(a), untied(b))
                                                  : kendall_distance(a, b));
    }

    /// From the table, unless the inputs are so few that it is quicker to compare with each.
    double sod(CorrespondenceView candidate) const override {
        if (!votes_ || std::pow(static_cast<double>(candidate.size()), 2) > 2 * work_of_sod_) {
            return ranked.sod_by_definition(candidate);
        }
        return sod_of_all_tied_ + static_cast<double>(votes_->cost(order_at(candidate, true))) / 2;
    }

    std::vector<Correspondence> weighted_means(CorrespondenceView first, CorrespondenceView second,
                                               int count, Random& random) const override {
        Correspondence const a = untied(first);
        Correspondence const b = untied(second);
        Weight const whole = kendall_distance(a, b);
        std::vector<Correspondence> means(count);
        for (int i = 0; i < count; ++i) {
            Weight const steps =
                std::llround(share_of_the_way(i, count) * static_cast<double>(whole));
            means[i] = random.below(2) == 0 ? kendall_mean(a, b, steps)
                                            : kendall_mean(b, a, whole - steps);
        }
        return means;
    }

    std::unique_ptr<LocalSearch> local_search(Execution const& /*execution*/) const override {
        return std::make_unique<InsertionSearch>(counter_, votes_ ? &*votes_ : nullptr,
                                                 ranked.may_tie);
    }

    double lower_bound(CorrespondenceView answer, double /*answer_sod*/,
                       Budget& budget) const override {
        if (!votes_) {
            double const paired = paired_bound(budget);
            return std::max(paired, minority_bound(counter_, ranked.may_tie, budget));
        }
        WeakOrder const order = order_at(answer, votes_->has_ties());
        return sod(positions_in(order)) -
               static_cast<double>(gap_to_cycle_bound(*votes_, order, budget)) / 2;
    }

    MedianResult exact_median(Execution const& execution) const override {
        Stopwatch const stopwatch;
        Member start = best_inputs(*this, 1, Copies::kept, execution).front();
        for (auto& order : starts(execution)) {
            if (double const own = sod(order); own <= start.sod) {
                start = {own, std::move(order)};
            }
        }
        MedianResult result =
            votes_ ? solve_tabled(start, execution) : solve_long(start, execution);
        result.optimal = result.sod == result.lower_bound;
        result.seconds = stopwatch.seconds();
        return result;
    }

private:
    static Correspondence untied(CorrespondenceView positions) {
        return positions_in(order_at(positions, false));
    }

    /// That share of what is left of the time limit.
    [[nodiscard]] std::optional<double> time_left(double share) const {
        auto const limit = options_.time_limit;
        return limit ? share * (*limit - since_start_.seconds()) : limit;
    }

    [[nodiscard]] MedianResult solve_tabled(Member const& start, Execution const& execution) const {
        auto [order, gap, certain] =
            kemeny_order(*votes_, order_at(start.images, votes_->has_ties()),
                         {options_.seed, time_left(1), execution});
        gap += ranked.may_tie ? regroup(*votes_, order) : 0;
        double const found = sod(positions_in(order));
        return {.correspondence = positions_in(order),
                .sod = found,
                .lower_bound = found - static_cast<double>(gap) / 2,
                .certain = std::move(certain)};
    }

    [[nodiscard]] MedianResult solve_long(Member best, Execution const& execution) const {
        Budget searching(time_left(0.5), execution);
        Random random(options_.seed);
        Correspondence improved = best.images;
        local_search(execution)->descend(improved, random, searching);
        if (double const own = sod(improved); own <= best.sod) {
            best = {own, std::move(improved)};
        }
        Execution const second_half = stage_of(execution, 1, 1);
        Budget bounding(time_left(1), second_half);
        double const bound = lower_bound(best.images, best.sod, bounding);
        return {.correspondence = std::move(best.images), .sod = best.sod, .lower_bound = bound};
    }

    EvolutionaryOptions options_;
    Stopwatch since_start_;
    MarginCounter counter_;
    double work_of_sod_ = work_of_sod(ranked.rankings);
    std::optional<PairVotes> votes_;
    double sod_of_all_tied_ = 0;  ///< The table's costs count from it.
};

}  // namespace

ObjectivePointer bind_kendall(Binding const& binding) {
    Stopwatch const stopwatch;
    RankedInputs ranked(binding, kendall_distances);
    auto permutations = ranked.keep(sods_of_completions(ranked, binding));
    return std::make_unique<KendallObjective>(
        HeldRankings{std::move(ranked), std::move(permutations)}, binding, stopwatch);
}

}  // namespace epitome::detail
