#include "median/distances/structure_gains.hpp"

#include <cmath>
#include <utility>
#include <vector>

namespace epitome::detail {

StructureGains::StructureGains(Objective const& objective, EdgeVotes const& votes, double lambda,
                               Execution const& execution)
    : hamming_(objective, Sides::sources, execution), votes_(votes), lambda_(lambda) {
    std::size_t const sources = objective.inputs().sources();
    candidates_.reserve(sources,
                        hamming_.traits().candidates + votes.source_graph().edges().size());
    std::vector<Candidate> voted;
    std::vector<double> ceilings(objective.inputs().targets());
    std::vector<Element> ends;
    for (Element source = 0; std::cmp_less(source, sources); ++source) {
        ends.clear();
        for (auto const& link : votes.source_graph().links(source)) {
            if (Element const image = votes.majority(link.edge); image != unmatched) {
                auto const [first, second] = votes.target_graph().edges()[image];
                for (Element const end : {first, second}) {
                    ceilings[end] += edge_gain(link.edge, image);
                    ends.push_back(end);
                }
            }
        }
        for (auto const& candidate : hamming_.candidates(source, -HUGE_VAL, voted)) {
            candidates_.add({candidate.target, candidate.own_gain,
                             std::exchange(ceilings[candidate.target], 0)});
        }
        // An edge turned round is still preserved, so an end with no vote can gain too.
        for (Element const end : ends) {
            if (ceilings[end] > 0) {
                candidates_.add(
                    {end, hamming_.own_gain(source, end), std::exchange(ceilings[end], 0)});
            }
        }
        candidates_.end_row();
        report_item(execution, source, sources);
    }
    auto const edges = static_cast<double>(votes.source_graph().edges().size());
    traits_ = {.candidates = candidates_.values().size(),
               .cost = 1 + 4 * edges / static_cast<double>(candidates_.rows()),
               .scale = (1 + lambda_) * hamming_.traits().scale,
               .second_order = lambda_ > 0};
}

double StructureGains::joint_gain(CorrespondenceView images, Element source, Element target) const {
    Weight sum = 0;
    for (auto const [neighbour, edge] : votes_.source_graph().links(source)) {
        Element const other_end = neighbour == source ? target : images[neighbour];
        sum += votes_.margin(edge, votes_.target_graph().edge_between(target, other_end));
    }
    return lambda_ * static_cast<double>(sum);
}

}  // namespace epitome::detail
