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
    SeparableGains(SeparableObjective const& objective, Poll const& poll,
                   Execution const& execution)
        : objective_(objective), bases_(poll.questions()) {
        for (std::size_t source = 0; source < poll.questions(); ++source) {
            // Among permutations only differences matter, so any image can be the base.
            bool const permutations = objective.inputs().all_permutations();
            bases_[source] = objective.cost(source, permutations ? 0 : unmatched);
            for (auto const& entry : poll[source]) {
                if (entry.answer != unmatched) {
                    candidates_.add(
                        {entry.answer, own_gain(static_cast<Element>(source), entry.answer)});
                }
            }
            candidates_.end_row();
            report_item(execution, source, poll.questions());
        }
    }

    double own_gain(Element source, Element target) const override {
        return bases_[source] - objective_.cost(source, target);
    }

    Traits traits() const override {
        double largest = 0;
        for (auto const& candidate : candidates_.values()) {
            largest = std::max(largest, std::abs(candidate.own_gain));
        }
        return {.candidates = candidates_.values().size(),
                .cost = 100,
                .scale = largest + std::ranges::max(bases_)};
    }

    std::span<Candidate const> candidates(Element source, double /*least*/,
                                          std::vector<Candidate>& /*scratch*/) const override {
        return candidates_[source];
    }

private:
    SeparableObjective const& objective_;
    std::vector<double> bases_;
    Ragged<Candidate> candidates_;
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
    return ejection_chains(*this, std::make_unique<SeparableGains>(*this, poll_, execution));
}

}  // namespace epitome::detail
