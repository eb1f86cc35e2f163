#include "median/exact/listed.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>

#include "assignment/exchange_graph.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "median/exact/auction.hpp"

namespace epitome::detail {
namespace {

using ListedGraph = GainGraph<std::uint64_t>;

class ListedVotes {
public:
    struct Pair {
        Element source;
        Element target;
        Weight votes;

        [[nodiscard]] std::pair<Element, Element> ends() const { return {source, target}; }
    };

    explicit ListedVotes(ListedSet const& inputs)
        : total_(std::accumulate(inputs.weights.begin(), inputs.weights.end(), Weight{0})),
          source_abstentions_(inputs.sources, total_),
          target_abstentions_(inputs.targets, total_) {
        std::vector<Pair> all;
        for (std::size_t k = 0; k < inputs.lists.size(); ++k) {
            for (auto const& [source, target] : inputs.lists[k]) {
                all.push_back({source, target, inputs.weights[k]});
                source_abstentions_[source] -= inputs.weights[k];
                target_abstentions_[target] -= inputs.weights[k];
            }
        }
        std::ranges::sort(all, {}, &Pair::ends);
        for (Pair const& pair : all) {
            if (pairs_.empty() || pairs_.back().ends() != pair.ends()) {
                pairs_.push_back({pair.source, pair.target, 0});
            }
            pairs_.back().votes += pair.votes;
        }
    }

    /// The pair must have a vote.
    [[nodiscard]] Pair const& find(std::pair<Element, Element> ends) const {
        return *std::ranges::lower_bound(pairs_, ends, {}, &Pair::ends);
    }

    [[nodiscard]] Weight gain(Pair const& pair, MinimisationOptions const& options) const {
        if (options.min_votes) {
            return 2 * (pair.votes - std::min(*options.min_votes, total_ + 1)) + 1;
        }
        return pair.votes - source_abstentions_[pair.source] +
               (options.sides == Sides::both ? pair.votes - target_abstentions_[pair.target] : 0);
    }

    /// The pairs that gain, with a row for each source and a column for each target.
    [[nodiscard]] ListedGraph graph(MinimisationOptions const& options) const {
        ListedGraph graph{target_abstentions_.size(), std::numeric_limits<Gain>::digits,
                          LargeVector<std::size_t>(source_abstentions_.size() + 1, 0)};
        for (Pair const& pair : pairs_) {
            if (Weight const gained = gain(pair, options); gained > 0) {
                graph.edges.push_back(graph.edge(pair.target, static_cast<Gain>(gained)));
                ++graph.starts[pair.source + 1];
            }
        }
        std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
        return graph;
    }

private:
    Weight total_;
    std::vector<Weight> source_abstentions_;
    std::vector<Weight> target_abstentions_;
    std::vector<Pair> pairs_;  ///< Sorted.
};

/// Sets `optimal` if the duals cover each pair and sum to the median's gain, and then `certain`.
void prove_listed(ListedGraph const& graph, Certificate const& certificate, MedianResult& median) {
    auto const& [source_duals, target_duals] = certificate;
    Weight unexplained = 0;
    bool are_covered = true;
    for (auto const* const duals : {&source_duals, &target_duals}) {
        unexplained = std::accumulate(duals->begin(), duals->end(), unexplained);
        are_covered &= std::ranges::all_of(*duals, [](Gain dual) { return dual >= 0; });
    }
    ExchangeGraph exchanges(median.correspondence, graph.columns);
    std::vector<Element> tight;
    for (std::size_t source = 0; source < graph.rows(); ++source) {
        Element const image = median.correspondence[source];
        tight.clear();
        for (auto const edge : graph.row(source)) {
            auto const target = static_cast<Element>(graph.column_of(edge));
            Weight const slack =
                Weight{source_duals[source]} + target_duals[target] - graph.gain_of(edge);
            are_covered &= slack >= 0;
            unexplained -= target == image ? graph.gain_of(edge) : 0;
            if (slack == 0) {
                tight.push_back(target);
            }
        }
        exchanges.add_row(tight, source_duals[source] == 0,
                          image != unmatched && target_duals[image] == 0);
    }
    median.optimal = are_covered && unexplained == 0;
    median.certain =
        median.optimal ? std::move(exchanges).certain_rows() : std::vector<bool>(graph.rows());
}

/// The distances to the inputs and their sum, from the definition.
void measure_listed(ListedSet const& inputs, Sides sides, MedianResult& median) {
    auto const& images = median.correspondence;
    std::vector<bool> is_taken(inputs.targets);
    Weight size = 0;
    for (Element const image : images) {
        if (image != unmatched) {
            is_taken[image] = true;
            ++size;
        }
    }
    median.votes.resize(inputs.sources);
    Weight sod = 0;
    for (std::size_t k = 0; k < inputs.lists.size(); ++k) {
        // Each pair of the median counts, unless the input has it too.
        Weight of_sources = size;
        Weight of_targets = size;
        for (auto const& [source, target] : inputs.lists[k]) {
            bool const agrees = images[source] == target;
            of_sources += agrees ? -1 : images[source] == unmatched ? 1 : 0;
            of_targets += agrees ? -1 : is_taken[target] ? 0 : 1;
            median.votes[source] += agrees ? inputs.weights[k] : 0;
        }
        Weight const distance = of_sources + (sides == Sides::both ? of_targets : 0);
        median.distances.push_back(static_cast<double>(distance));
        sod += inputs.weights[k] * distance;
    }
    median.sod = static_cast<double>(sod);
}

MedianResult solve_listed(ListedSet const& inputs, ListedVotes const& votes,
                          MinimisationOptions const& options) {
    Stopwatch const stopwatch;
    auto const graph = votes.graph(options);
    MedianResult median{.correspondence = Correspondence(inputs.sources, unmatched)};
    Certificate certificate{std::vector<Gain>(inputs.sources), std::vector<Gain>(inputs.targets)};
    auto const lots = auction(graph, options.execution);
    for (Element target = 0; target < std::ssize(lots); ++target) {
        if (Lot const& lot = lots[target]; lot.holder != unmatched) {
            median.correspondence[lot.holder] = target;
            certificate.source_duals[lot.holder] = lot.profit();
            certificate.target_duals[target] = lot.dual();
        }
    }
    median.seconds = stopwatch.seconds();
    prove_listed(graph, certificate, median);
    measure_listed(inputs, options.sides, median);
    return median;
}

Weight least_listed_sod(ListedSet const& inputs, ListedVotes const& votes, Sides sides) {
    MinimisationOptions const plain{.sides = sides};
    Weight of_nothing = 0;
    Weight most_gained = std::numeric_limits<Weight>::min();
    for (std::size_t k = 0; k < inputs.lists.size(); ++k) {
        of_nothing += inputs.weights[k] * std::ssize(inputs.lists[k]);
        Weight gained = 0;
        for (auto const& ends : inputs.lists[k]) {
            gained += votes.gain(votes.find(ends), plain);
        }
        most_gained = std::max(most_gained, gained);
    }
    return (sides == Sides::both ? 2 : 1) * of_nothing - most_gained;
}

}  // namespace

MedianResult minimise_lists(ListedSet const& inputs, MinimisationOptions const& options) {
    Stopwatch const stopwatch;
    ListedVotes const votes(inputs);
    double const seconds_to_count = stopwatch.seconds();
    MedianResult median = solve_listed(inputs, votes, options);
    median.seconds += seconds_to_count;
    median.lower_bound = median.optimal ? median.sod : 0;
    if (options.min_votes) {
        auto const plain =
            solve_listed(inputs, votes, {options.sides, {}, stage_of(options.execution, 1, 1)});
        median.lower_bound = plain.optimal ? plain.sod : 0;
    }
    median.set_median_sod = static_cast<double>(least_listed_sod(inputs, votes, options.sides));
    return median;
}

}  // namespace epitome::detail
