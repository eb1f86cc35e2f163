#include <algorithm>
#include <span>
#include <utility>

#include "assignment/exchange_graph.hpp"
#include "epitome/median/minimisation.hpp"
#include "median/exact/tally.hpp"

namespace epitome {
namespace {

void check_shape(CorrespondenceSet const& inputs, ExactMedian const& median) {
    auto const is_image = [&](Element image) {
        return image == unmatched || static_cast<std::size_t>(image) < inputs.targets();
    };
    if (median.correspondence.size() != inputs.sources() ||
        median.certificate.source_duals.size() != inputs.sources() ||
        median.certificate.target_duals.size() != inputs.targets() ||
        !std::ranges::all_of(median.correspondence, is_image)) {
        throw InputError("the median does not fit the inputs");
    }
}

/// The targets of a source's pairs whose gain equals their duals. `room` has a place per ballot.
std::span<Element const> tight_targets(detail::VoteTally const& tally, std::size_t column,
                                       Weight source_dual,
                                       std::span<detail::Gain const> target_duals,
                                       std::span<Element> room) {
    std::size_t count = 0;
    for (std::size_t ballot = 0; ballot < room.size(); ++ballot) {
        Element const target = tally.candidate(ballot, column);
        Weight const rest = tally.gain(ballot, column) - source_dual;
        if (rest >= 0 && target != unmatched) {
            room[count] = target;
            count += rest == target_duals[target];
        }
    }
    return room.first(count);
}

}  // namespace

// Pairs that gain nothing need not enter the graph: where such a pair is tight, both its duals are
// 0, so both its ends are optional anyway.
std::vector<bool> certain_pairs(CorrespondenceSet const& inputs, ExactMedian const& median,
                                MinimisationOptions const& options) {
    check_shape(inputs, median);
    auto const& source_duals = median.certificate.source_duals;
    detail::LargeVector<detail::Gain> const target_duals(median.certificate.target_duals.begin(),
                                                         median.certificate.target_duals.end());
    detail::Ballots const ballots(inputs);
    detail::GainRule const rule(inputs, options);
    detail::VoteTally tally(ballots, rule);
    detail::ExchangeGraph graph(median.correspondence, inputs.targets());
    graph.reserve(inputs.sources() * std::min(ballots.size(), inputs.targets()));
    std::vector<Element> room(ballots.size());
    for (std::size_t source = 0; source < inputs.sources();) {
        std::size_t const size = tally.count_from(source);
        for (std::size_t column = 0; column < size; ++column, ++source) {
            auto const tight =
                tight_targets(tally, column, source_duals[source], target_duals, room);
            Element const image = median.correspondence[source];
            graph.add_row(tight, source_duals[source] == 0,
                          image != unmatched && target_duals[image] == 0);
        }
    }
    return std::move(graph).certain_rows();
}

}  // namespace epitome
