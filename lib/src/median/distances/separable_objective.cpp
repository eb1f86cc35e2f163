#include "median/distances/separable_objective.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "median/search/blocks.hpp"
#include "median/search/ejection_chains.hpp"

namespace epitome::detail {
namespace {

class SeparableGains final : public PairGains {
public:
    SeparableGains(SeparableObjective const& objective, Execution const& execution)
        : objective_(objective), bases_(objective.inputs().sources()) {
        double largest = 0;
        for (Element source = 0; source < std::ssize(bases_); ++source) {
            // Among permutations only differences matter, so any image can be the base.
            bool const permutations = objective.inputs().all_permutations();
            bases_[source] = objective.cost(source, permutations ? 0 : unmatched);
            for (Element const target : objective.likely_targets(source)) {
                double const gain = own_gain(source, target);
                candidates_.add({target, gain});
                largest = std::max(largest, std::abs(gain));
            }
            candidates_.end_row();
            report_item(execution, source, bases_.size());
        }
        traits_ = {.candidates = candidates_.values().size(),
                   .cost = 100,
                   .scale = largest + std::ranges::max(bases_)};
    }

    double own_gain(Element source, Element target) const override {
        return bases_[source] - objective_.cost(source, target);
    }

private:
    SeparableObjective const& objective_;
    std::vector<double> bases_;
};

}  // namespace

SeparableObjective::SeparableObjective(CorrespondenceSet const& inputs, SeparableDistance distance,
                                       Execution const& execution)
    : Objective(inputs), distance_(std::move(distance)), poll_(*this, execution) {}

double SeparableObjective::cost(std::size_t source, Element image) const {
    double sum = 0;
    for (auto const [answer, votes] : poll_[source]) {
        sum += votes * distance_.between_images(answer, image);
    }
    return sum;
}

std::vector<Element> SeparableObjective::likely_targets(std::size_t source) const {
    std::vector<Element> targets;
    std::ranges::transform(poll_[source], std::back_inserter(targets), &Poll::Entry::answer);
    std::erase(targets, unmatched);
    return targets;
}

double SeparableObjective::distance(CorrespondenceView a, CorrespondenceView b) const {
    double sum = 0;
    for (std::size_t source = 0; source < a.size(); ++source) {
        sum += distance_.between_images(a[source], b[source]);
    }
    return sum;
}

double SeparableObjective::sod(CorrespondenceView candidate) const {
    double sum = 0;
    for (std::size_t source = 0; source < candidate.size(); ++source) {
        sum += cost(source, candidate[source]);
    }
    return sum;
}

std::vector<double> SeparableObjective::input_sods(Execution const& execution) const {
    std::vector<double> sods(inputs().size());
    std::vector<double> costs(inputs().targets() + 1);  // Shifted by one for `unmatched`.
    for (std::size_t source = 0; source < inputs().sources(); ++source) {
        for (auto const& entry : poll_[source]) {
            costs[entry.answer + 1] = cost(source, entry.answer);
        }
        for (std::size_t k = 0; k < sods.size(); ++k) {
            sods[k] += costs[inputs()[k][source] + 1];
        }
        report_item(execution, source, inputs().sources());
    }
    return sods;
}

std::vector<Correspondence> SeparableObjective::weighted_means(CorrespondenceView a,
                                                               CorrespondenceView b, int count,
                                                               Random& random) const {
    std::vector<double> lengths(a.size());
    for (std::size_t source = 0; source < a.size(); ++source) {
        lengths[source] = distance_.between_images(a[source], b[source]);
    }
    return block_means(a, b, differing_blocks(a, b, inputs().targets()), lengths, count, random);
}

std::unique_ptr<LocalSearch> SeparableObjective::local_search(Execution const& execution) const {
    return ejection_chains(*this, std::make_unique<SeparableGains>(*this, execution));
}

}  // namespace epitome::detail
