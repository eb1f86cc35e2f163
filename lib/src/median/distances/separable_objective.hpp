#pragma once

#include <functional>

#include "epitome/assignment/assignment.hpp"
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

    double distance(CorrespondenceView a, CorrespondenceView b) const override;
    double sod(CorrespondenceView candidate) const override;
    std::vector<double> input_sods(Execution const& execution) const override;
    std::vector<Correspondence> weighted_means(CorrespondenceView a, CorrespondenceView b,
                                               int count, Random& random) const override;
    std::unique_ptr<LocalSearch> local_search(Execution const& execution) const override;
    MedianResult exact_median(Execution const& execution) const override;

protected:
    /// Sets each pair's `cost`. For permutations, any positive multiple will do.
    virtual void fill_costs(Matrix<double>& costs, Execution const& execution) const;
    /// The distances from `image` to the targets from `first` on.
    virtual void measure(Element image, std::size_t first, std::span<double> distances) const;

private:
    /// What a pair of this cost changes in the SOD, or 0 if it is no better than staying unmatched.
    [[nodiscard]] static double change(double cost, double staying);
    [[nodiscard]] bool is_useful(std::size_t source, Element image) const;
    /// Of the optima, one with the most votes. It overwrites the costs.
    [[nodiscard]] Correspondence most_voted(Matrix<double>& costs, Assignment const& optimum,
                                            std::vector<bool> const& certain,
                                            Execution const& execution) const;

    SeparableDistance distance_;
    Poll poll_;
};

}  // namespace epitome::detail
