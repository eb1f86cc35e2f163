#include "ranking/pair_scans.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/parallel.hpp"
#include "correspondence/inverse.hpp"
#include "ranking/kemeny/search.hpp"

namespace epitome::detail {
namespace {

/// The inputs' rankings of the items of `stretch`, numbered by their places in it.
RankingSet restricted(RankingSet const& inputs, std::span<Element const> stretch) {
    Correspondence const numbers = inverse(stretch, inputs.items());
    std::vector<Ranking> rankings;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        std::vector<Element> items;
        std::vector<double> ranks;
        for (auto const [item, position] : inputs[k].entries()) {
            if (numbers[item] != unmatched) {
                items.push_back(numbers[item]);
                ranks.push_back(position);
            }
        }
        rankings.push_back(Ranking::from_ranks(items, ranks));
    }
    return {
        std::move(rankings), stretch.size(), {inputs.weights().begin(), inputs.weights().end()}};
}

void improve_stretch(MarginCounter const& counter, bool may_tie, std::span<Place> stretch,
                     Random& random, Budget& budget) {
    auto const items = number_by_place(stretch);
    RankingSet const part = restricted(counter.inputs(), items);
    auto const votes = MarginCounter(part, counter.unranked()).table(may_tie, {.threads = 1});
    std::ranges::for_each(stretch, [&](Place& place) { place.tied &= votes.has_ties(); });
    // Ties that no input has are worth the mean of an order and its reverse, and come back below.
    Work work(budget, 1e8, 0, 0);
    descend(votes, stretch, random, work);
    if (may_tie) {
        regroup(votes, stretch);
    }
    restore_numbers(stretch, items);
}

}  // namespace

// A completed input is the guide with the input's items moved to the front. So its cost differs
// from the guide's by what those items pay to overtake all before them, less those they do not
// overtake.
std::vector<double> excesses_of_completions(MarginCounter const& counter, CorrespondenceView guide,
                                            bool keeps_ties, Execution const& execution) {
    RankingSet const& inputs = counter.inputs();
    std::vector<double> excesses(inputs.size());
    std::vector<std::int32_t> margins(inputs.items());
    std::vector<std::int32_t> ties(inputs.items());
    for (Element item = 0; item < std::ssize(margins); ++item) {
        counter.count(item, margins, ties);
        Weight overtaking = 0;
        for (std::size_t other = 0; other < margins.size(); ++other) {
            bool const is_ahead = guide[other] < guide[item];
            margins[other] = is_ahead ? margins[other] : 0;
            ties[other] = is_ahead ? ties[other] : 0;
            overtaking -= margins[other];
        }
        for (auto const [input, begin, end] : counter.mentions(item)) {
            auto const entries = inputs[input].entries();
            Weight halves = 2 * overtaking;
            for (auto const& better : entries.first(keeps_ties ? begin : end)) {
                halves += 2 * Weight{margins[better.item]};
            }
            for (auto const& tied : entries.subspan(begin, keeps_ties ? end - begin : 0)) {
                halves += Weight{margins[tied.item]} - ties[tied.item];
            }
            excesses[input] += static_cast<double>(halves) / 2;
        }
        report_progress(execution, 0);
    }
    return excesses;
}

void improve_by_stretches(MarginCounter const& counter, bool may_tie, WeakOrder& order,
                          Random& random, Budget& budget) {
    constexpr std::size_t length = 1536;
    constexpr int sweeps = 6;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        std::size_t end = sweep % 2 == 0 ? length : length / 2;
        for (std::size_t begin = 0; begin < order.size() && !budget.spent(); end += length) {
            for (end = std::min(end, order.size()); end < order.size() && order[end].tied;) {
                ++end;
            }
            if (end - begin <= most_items_tabled) {
                improve_stretch(counter, may_tie, std::span(order).subspan(begin, end - begin),
                                random, budget);
            }
            begin = end;
        }
    }
}

double minority_bound(MarginCounter const& counter, bool may_tie, Budget& budget) {
    constexpr double allowed_work = 1.2e10;
    RankingSet const& inputs = counter.inputs();
    auto const items = static_cast<Weight>(inputs.items());
    auto const rows = std::min<Weight>(
        items, std::llround(allowed_work / counter.work() * static_cast<double>(items)));
    // To tie a pair costs the weight of the inputs that order it. Each pair is met from both ends.
    Weight const charges_unranked = counter.unranked() == Unranked::last ? 1 : 0;
    Weight if_never_ranked = 0;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        if_never_ranked += charges_unranked * inputs.weights()[k] * std::ssize(inputs[k]);
    }
    __int128 quarters = 0;
    std::vector<std::int32_t> margins(items);
    std::vector<std::int32_t> ties(items);
    for (Element item = 0; item < rows && !budget.spent(); ++item) {
        Weight least = if_never_ranked;
        for (auto const [k, begin, end] : counter.mentions(item)) {
            Weight const ranked = std::ssize(inputs[k]);
            least += inputs.weights()[k] *
                     (ranked - (end - begin) + charges_unranked * (items - 2 * ranked));
        }
        counter.count(item, margins, ties);
        for (Weight other = 0; other < items; ++other) {
            std::int32_t const ordering = ties[other] - std::abs(margins[other]);
            least += may_tie ? std::min(ordering, 0) : ordering;
        }
        quarters += least;
    }
    __int128 const halves = (quarters + 1) / 2;
    return static_cast<double>(halves) / 2;
}

}  // namespace epitome::detail
