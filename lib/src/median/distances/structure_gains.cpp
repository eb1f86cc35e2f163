#include "median/distances/structure_gains.hpp"

#include <utility>
#include <vector>

namespace epitome::detail {

StructureGains::StructureGains(Objective const& objective, EdgeVotes const& votes, double lambda,
                               Execution const& execution)
    : HammingGains(objective, Sides::sources, execution),
      votes_(votes),
      lambda_(lambda),
      scale_(lambda * static_cast<double>(objective.inputs().total_weight())) {
    Ragged<Candidate> const voted = std::exchange(candidates_, {});
    candidates_.reserve(voted.rows(), voted.values().size() + votes.source_graph().edges().size());
    std::vector<double> ceilings(objective.inputs().targets());
    std::vector<Element> ends;
    for (Element source = 0; std::cmp_less(source, voted.rows()); ++source) {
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
        for (auto const& candidate : voted[source]) {
            candidates_.add({candidate.target, candidate.own_gain,
                             std::exchange(ceilings[candidate.target], 0)});
        }
        // An edge turned round is still preserved, so an end with no vote can gain too.
        for (Element const end : ends) {
            if (ceilings[end] > 0) {
                candidates_.add({end, own_gain(source, end), std::exchange(ceilings[end], 0)});
            }
        }
        candidates_.end_row();
        report_item(execution, source, voted.rows());
    }
}

double StructureGains::joint_gain(CorrespondenceView images, Element source, Element target) const {
    Weight sum = 0;
    for (auto const [neighbour, edge] : votes_.source_graph().links(source)) {
        Element const other_end = neighbour == source ? target : images[neighbour];
        sum += votes_.margin(edge, votes_.target_graph().edge_between(target, other_end));
    }
    return lambda_ * static_cast<double>(sum);
}

double StructureGains::cost() const {
    auto const edges = static_cast<double>(votes_.source_graph().edges().size());
    return 1 + 4 * edges / static_cast<double>(candidates_.rows());
}

}  // namespace epitome::detail
