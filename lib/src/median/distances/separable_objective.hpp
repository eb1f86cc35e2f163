#pragma once

#include <functional>

#include "epitome/median/separable.hpp"
#include "median/distances/poll.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

/// What each source adds to the SOD with each image, or a multiple of it.
struct ImageCosts {
    ImageCosts(std::size_t sources, std::size_t targets);

    Matrix<double> matched;
    std::vector<double> left_unmatched;  ///< Empty if the median is a permutation.
};

[[nodiscard]] ImageCosts image_costs(CorrespondenceSet const& inputs,
                                     SeparableDistance const& distance, Execution const& execution);

/// `separable_median` from its costs. `sod_of` gives a correspondence's SOD by the definition,
/// since a difference from staying unmatched may have lost digits.
[[nodiscard]] SeparableMedian median_by_assignment(
    ImageCosts costs, CorrespondenceSet const& inputs,
    std::function<double(CorrespondenceView)> const& sod_of, Execution const& execution);

/// A distance that is a sum over the sources, of a metric between their two images.
class SeparableObjective : public Objective {
public:
    using BetweenImages = std::function<double(Element, Element)>;

    /// `between_images` meets `unmatched` only if some input is not a permutation.
    SeparableObjective(CorrespondenceSet const& inputs, BetweenImages between_images,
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
    [[nodiscard]] virtual ImageCosts all_costs(Execution const& execution) const;

private:
    BetweenImages between_images_;
    Poll poll_;
};

}  // namespace epitome::detail
