#include <algorithm>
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

}  // namespace

// Pairs that gain nothing need not enter the graph: where such a pair is tight, both its duals are
// 0, so both its ends are optional anyway.
std::vector<bool> certain_pairs(CorrespondenceSet const& inputs, ExactMedian const& median,
                                MinimisationOptions const& options) {
    check_shape(inputs, median);
    auto const& source_duals = median.certificate.source_duals;
    auto const& target_duals = median.certificate.target_duals;
    detail::Ballots const ballots(inputs);
    detail::GainRule const rule(inputs, options);
    detail::Tally tally(ballots, rule);
    detail::ExchangeGraph graph(median.correspondence, inputs.targets());
    graph.reserve(inputs.sources() * std::min(ballots.size(), inputs.targets()));
    std::vector<Element> tight(ballots.size());
    for (std::size_t source = 0; source < inputs.sources();) {
        std::size_t const size = tally.count_from(source);
        for (std::size_t column = 0; column < size; ++column, ++source) {
            std::size_t count = 0;
            for (std::size_t ballot = 0; ballot < ballots.size(); ++ballot) {
                Element const target = tally.candidate(ballot, column);
                Weight const rest = Weight{tally.gain(ballot, column)} - source_duals[source];
                if (rest >= 0 && target != unmatched) {
                    tight[count] = target;
                    count += rest == target_duals[target];
                }
            }
            Element const image = median.correspondence[source];
            graph.add_row(std::span(tight).first(count), source_duals[source] == 0,
                          image != unmatched && target_duals[image] == 0);
        }
    }
    return std::move(graph).certain_rows();
}

}  // namespace epitome
