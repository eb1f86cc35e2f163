#pragma once

#include <functional>

#include "assignment/cost_rows.hpp"
#include "epitome/median/separable.hpp"
#include "median/distances/poll.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

/// A distance that is a sum over the sources, of a metric between their two images.
class SeparableObjective : public Objective {
public:
    SeparableObjective(CorrespondenceSet const& inputs, SeparableDistance distance,
                       Execution const& execution);

    /// What the source adds to the SOD if it has this image.
    [[nodiscard]] virtual double cost(std::size_t source, Element image) const;

    /// Those that a local search tries for the source. In general, the ones with a vote.
    [[nodiscard]] virtual std::vector<Element> likely_targets(std::size_t source) const;

    double distance(CorrespondenceView a, CorrespondenceView b) const override;
    double sod(CorrespondenceView candidate) const override;
    std::vector<double> input_sods(Execution const& execution) const override;
    std::vector<Correspondence> weighted_means(CorrespondenceView a, CorrespondenceView b,
                                               int count, Random& random) const override;
    std::unique_ptr<LocalSearch> local_search(Execution const& execution) const override;
    MedianResult exact_median(Execution const& execution) const override;

protected:
    [[nodiscard]] Poll const& poll() const { return poll_; }

    /// Each pair's `cost`. For permutations, any positive multiple will do. `execution` must
    /// outlive the functions.
    [[nodiscard]] virtual CostFunctions cost_functions(Execution const& execution) const;

    /// Adds `weight` times the distances from `image` to the targets from `first` on.
    virtual void add_distances(Element image, double weight, std::size_t first,
                               std::span<double> sums) const;

private:
    void fill_matrix(Matrix<double>& costs, Execution const& execution) const;

    /// From each pair's cost to what it changes in the SOD, where sources may stay unmatched.
    [[nodiscard]] CostFunctions changes(CostFunctions const& plain) const;

    /// Solves and audits the assignment, and sets the `seconds` of the former.
    [[nodiscard]] std::pair<Assignment, AssignmentAudit> assign(double& seconds,
                                                                Execution const& execution) const;

    [[nodiscard]] bool is_useful(std::size_t source, Element image) const;
    /// Of the optima, one with the most votes.
    [[nodiscard]] Correspondence most_voted(Assignment const& optimum, AssignmentAudit const& audit,
                                            Execution const& execution) const;

    SeparableDistance distance_;
    Poll poll_;
};

}  // namespace epitome::detail
