/// Kendall's distance: the pairs of items that two rankings put in different orders.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "correspondence/inverse.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/insertion_search.hpp"
#include "median/distances/inversions.hpp"
#include "median/distances/positional.hpp"
#include "ranking/kemeny/kemeny.hpp"

namespace epitome::detail {
namespace {

/// The minority on each pair of items, which every ranking must pay. Pairs that are near in
/// `ranking` are the most disputed and go first, for as long as a second or two of work allows.
double minorities(Preferences const& preferences, CorrespondenceView ranking, Budget& budget) {
    constexpr std::size_t most_work = 2'000'000'000;
    constexpr std::size_t work_a_pair = 8;  // Besides one for each voter.
    auto const order = inverse(ranking, ranking.size());
    Weight sum = 0;
    std::size_t work = 0;
    for (std::size_t gap = 1; gap < order.size() && work < most_work && !budget.spent(); ++gap) {
        for (std::size_t i = gap; i < order.size(); ++i) {
            Weight const against = preferences.against(order[i - gap], order[i]);
            sum += std::min(against, preferences.total_weight() - against);
        }
        work += (order.size() - gap) * (work_a_pair + preferences.voters());
    }
    return static_cast<double>(sum);
}

WeakOrder order_of(CorrespondenceView ranking) {
    return order_by(std::vector<Weight>(ranking.begin(), ranking.end()), false);
}

class KendallObjective final : public Objective {
public:
    KendallObjective(CorrespondenceSet const& inputs, Execution const& execution)
        : Objective(inputs), preferences_(inputs, execution) {}

    double distance(CorrespondenceView a, CorrespondenceView b) const override {
        return static_cast<double>(kendall_distance(a, b));
    }

    /// From the margins, unless the inputs are so few that it is quicker to compare with each.
    double sod(CorrespondenceView candidate) const override {
        constexpr std::size_t margins_an_item = 16;  // As dear as one item's share of a distance.
        if (!preferences_.tabled() || candidate.size() > margins_an_item * inputs().size()) {
            return Objective::sod(candidate);
        }
        return static_cast<double>(preferences_.disagreement(inverse(candidate, candidate.size())));
    }

    std::vector<Correspondence> weighted_means(CorrespondenceView a, CorrespondenceView b,
                                               int count, Random& random) const override {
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

    std::vector<Correspondence> starts(Execution const& /*execution*/) const override {
        return {borda_ranking(inputs()), median_position_ranking(inputs())};
    }

    std::unique_ptr<LocalSearch> local_search(Execution const& /*execution*/) const override {
        return insertion_search(preferences_);
    }

    double lower_bound(CorrespondenceView answer, double answer_sod,
                       Budget& budget) const override {
        if (!preferences_.tabled()) {
            double const paired = std::ceil(Objective::lower_bound(answer, answer_sod, budget));
            return std::max(paired, minorities(preferences_, answer, budget));
        }
        return sod(answer) - static_cast<double>(gap_to_cycle_bound(preferences_.votes(),
                                                                    order_of(answer), budget)) /
                                 2;
    }

    MedianResult exact_median(Execution const& execution) const override {
        return budgeted_median(borda_ranking(inputs()), 0, {}, execution);
    }

    MedianResult budgeted_median(CorrespondenceView start, std::uint64_t seed,
                                 std::optional<double> time_limit,
                                 Execution const& execution) const override {
        Stopwatch const stopwatch;
        auto found =
            kemeny_order(preferences_.votes(), order_of(start), {seed, time_limit, execution});
        MedianResult result = {.correspondence = positions_in(found.order),
                               .optimal = found.gap == 0,
                               .certain = std::move(found.certain),
                               .seconds = stopwatch.seconds()};
        result.sod = sod(result.correspondence);
        result.lower_bound = result.sod - static_cast<double>(found.gap) / 2;
        return result;
    }

private:
    Preferences preferences_;
};

}  // namespace

ObjectivePointer bind_kendall(Binding const& binding) {
    // Without the table of margins, the set median compares every two inputs.
    constexpr std::size_t most_long_rankings = 1000;
    if (binding.inputs.sources() > most_items_tabled &&
        binding.inputs.size() > most_long_rankings) {
        throw InputError(fmt::format(
            "the kendall distance takes at most {} rankings of more than {} items, not {}",
            most_long_rankings, most_items_tabled, binding.inputs.size()));
    }
    return std::make_unique<KendallObjective>(binding.inputs, binding.execution);
}

}  // namespace epitome::detail
