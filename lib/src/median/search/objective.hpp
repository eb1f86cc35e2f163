/// A distance bound to a set of inputs: all that the median methods need to know of it.
///
/// A new distance overrides `distance`, and whatever else it can do faster or better than the
/// general way. It then takes one line in the registry of median.cpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/budget.hpp"
#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/core/random.hpp"
#include "epitome/median/correspondence.hpp"
#include "epitome/median/median.hpp"
#include "median/search/local_search.hpp"

namespace epitome::detail {

/// Sums that differ by less than this share count as equal.
inline constexpr double rounding_tolerance = 1e-11;

class Objective {
public:
    /// `inputs` must outlive the objective.
    explicit Objective(CorrespondenceSet const& inputs);
    virtual ~Objective() = default;

    [[nodiscard]] CorrespondenceSet const& inputs() const { return inputs_; }

    /// The inputs' indices in lexicographic order. Every tie and every sum follows it, so that no
    /// result depends on the order in which the inputs came.
    [[nodiscard]] std::span<std::size_t const> order() const { return order_; }

    /// The input as a candidate for the median.
    [[nodiscard]] virtual Correspondence input(std::size_t k) const {
        return {inputs_[k].begin(), inputs_[k].end()};
    }

    [[nodiscard]] virtual double distance(CorrespondenceView a, CorrespondenceView b) const = 0;

    /// The distance between every two rows.
    [[nodiscard]] virtual Matrix<double> distance_matrix(MatrixView<Element> rows,
                                                         Execution const& execution) const;

    [[nodiscard]] virtual double sod(CorrespondenceView candidate) const;

    /// The SOD of each input, with no matrix of all their distances.
    [[nodiscard]] virtual std::vector<double> input_sods(Execution const& execution) const;

    /// `count` correspondences between a and b, the i-th as near as can be to i / (count + 1) of
    /// the way from a.
    [[nodiscard]] virtual std::vector<Correspondence> weighted_means(CorrespondenceView a,
                                                                     CorrespondenceView b,
                                                                     int count,
                                                                     Random& random) const;

    /// Good places to start a search, besides the inputs. In general, the exact Hamming median.
    [[nodiscard]] virtual std::vector<Correspondence> starts(Execution const& execution) const;

    /// It refers to the objective.
    [[nodiscard]] virtual std::unique_ptr<LocalSearch> local_search(
        Execution const& execution) const = 0;

    /// A number that no SOD is below, found without the exact method. A good `answer` and its SOD
    /// help to find a high one. In general, the bound from pairing the inputs.
    [[nodiscard]] virtual double lower_bound(CorrespondenceView answer, double answer_sod,
                                             Budget& budget) const;

    /// Fills `correspondence`, `sod`, `lower_bound`, `optimal`, `certain` and `seconds`. It is
    /// called only within the reach that the registry states, and may run out of budget before its
    /// proof.
    [[nodiscard]] virtual MedianResult exact_median(Execution const& execution) const;

    /// Adds the figures that follow from the result's correspondence, unless it has them.
    virtual void describe(MedianResult& result, Execution const& execution) const;

private:
    CorrespondenceSet const& inputs_;
    std::vector<std::size_t> order_;
};

/// Rounds up a bound on SODs that are whole numbers. `scale` is the size of the sums behind it.
[[nodiscard]] inline double whole_bound(double bound, double scale) {
    return std::ceil(bound - std::min(0.5, 1e-6 + 1e-9 * scale));
}

/// How far from the first parent mean `index` of `count` should lie, counted from 0.
[[nodiscard]] inline double share_of_the_way(int index, int count) {
    return static_cast<double>(index + 1) / (count + 1);
}

}  // namespace epitome::detail
