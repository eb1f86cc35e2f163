#include "median/distances/structure_gains.hpp"

#include <utility>

namespace epitome::detail {

StructureGains::StructureGains(Objective const& objective, EdgeVotes const& votes, double lambda)
    : HammingGains(objective, Sides::sources),
      votes_(votes),
      lambda_(lambda),
      scale_(lambda * static_cast<double>(objective.inputs().total_weight())),
      ceilings_(objective.inputs().sources()) {
    // An edge turned round is still preserved, so both ends of a majority's edge are candidates.
    Ragged<Candidate> const voted = std::exchange(candidates_, {});
    std::vector<Element> last_source(objective.inputs().targets(), unmatched);
    for (Element source = 0; std::cmp_less(source, voted.rows()); ++source) {
        for (auto const& candidate : voted[source]) {
            last_source[candidate.target] = source;
            candidates_.add(candidate);
        }
        for (auto const& link : votes.source_graph().links(source)) {
            Element const image = votes.majority(link.edge);
            if (image == unmatched) {
                continue;
            }
            ceilings_[source] += edge_gain(link.edge, image);
            auto const [first, second] = votes.target_graph().edges()[image];
            for (Element const target : {first, second}) {
                if (std::exchange(last_source[target], source) != source) {
                    candidates_.add({target, own_gain(source, target)});
                }
            }
        }
        candidates_.end_row();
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
    return 1 + 4 * edges / static_cast<double>(ceilings_.size());
}

}  // namespace epitome::detail
