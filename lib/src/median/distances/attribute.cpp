/// The sum over the sources of the Euclidean distance between the attributes of their two images.
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/separable_objective.hpp"

namespace epitome::detail {
namespace {

constexpr double most_cost_per_distance = 1e6;

/// Squares and sums of such numbers stay finite.
constexpr double largest_value = 1e100;

double euclidean(std::span<double const> a, std::span<double const> b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return std::sqrt(sum);
}

/// The largest distance between two rows, or `at_least` if that is more. Those far from the centre
/// go first, and two rows too near it to beat the best so far are not compared. Rows on a sphere
/// round the centre are the worst case, in which all pairs are.
double diameter(MatrixView<double> points, double at_least, Execution const& execution) {
    std::vector<double> centre(points.columns());
    for (std::size_t i = 0; i < points.rows(); ++i) {
        for (std::size_t j = 0; j < centre.size(); ++j) {
            centre[j] += points(i, j) / static_cast<double>(points.rows());
        }
    }
    std::vector<std::pair<double, std::size_t>> by_radius(points.rows());
    for (std::size_t i = 0; i < points.rows(); ++i) {
        by_radius[i] = {euclidean(points.row(i), centre), i};
    }
    std::ranges::sort(by_radius, std::greater{});
    // Threads learn of each other's finds only between batches, so their number changes nothing.
    constexpr std::size_t batch = 256;
    double largest = at_least;
    for (std::size_t start = 0; start < points.rows() && 2 * by_radius[start].first > largest;
         start += batch) {
        std::vector<double> found(std::min(batch, points.rows() - start));
        parallel_for(found.size(), execution, [&](std::size_t i, int) {
            auto const [radius, row] = by_radius[start + i];
            double best = largest;
            for (std::size_t j = start + i + 1;
                 j < points.rows() && radius + by_radius[j].first > best; ++j) {
                best = std::max(best, euclidean(points.row(row), points.row(by_radius[j].second)));
            }
            found[i] = best;
        });
        largest = std::ranges::max(found);
    }
    return largest;
}

void check_attributes(MatrixView<double> attributes, std::size_t targets) {
    if (attributes.columns() == 0) {
        throw InputError("the attribute distance needs a table of attributes, one row a target");
    }
    if (attributes.rows() != targets) {
        throw InputError(fmt::format("the attributes have {} rows, but there are {} targets",
                                     attributes.rows(), targets));
    }
    for (std::size_t target = 0; target < targets; ++target) {
        for (double const value : attributes.row(target)) {
            if (!(std::abs(value) <= largest_value)) {
                throw InputError(
                    fmt::format("row {} of the attributes holds {}; each must be a number up to {} "
                                "in size",
                                target + 1, value, largest_value));
            }
        }
    }
}

double unmatched_cost(Binding const& binding) {
    auto const& [inputs, options, execution, rankings] = binding;
    double const cost = options.unmatched_cost.value_or(0);
    if (!(cost >= 0 && cost <= largest_value * largest_value)) {
        throw InputError(fmt::format("the unmatched cost must be from 0 to {}, not {}",
                                     largest_value * largest_value, cost));
    }
    if (inputs.all_permutations()) {
        return cost;  // Never used.
    }
    double reach = 0;
    for (std::size_t target = 1; target < inputs.targets(); ++target) {
        reach =
            std::max(reach, euclidean(options.attributes.row(0), options.attributes.row(target)));
    }
    if (double const most = most_cost_per_distance * reach; reach > 0 && cost > most) {
        throw InputError(fmt::format(
            "the unmatched cost may be at most {:g} here: beside a greater one, the distances "
            "between the attributes would be lost in rounding",
            most));
    }
    double const least = diameter(options.attributes, 2 * cost, execution) / 2;
    if (!options.unmatched_cost) {
        return least;
    }
    if (cost < least * (1 - rounding_tolerance)) {
        throw InputError(fmt::format(
            "the unmatched cost is {}, but the distance is a metric only if that is at least {}, "
            "half the largest distance between two targets' attributes",
            cost, least));
    }
    return cost;
}

/// Measures to many targets at once, with the bits of `euclidean`, in loops that run on vectors.
class AttributeObjective final : public SeparableObjective {
public:
    AttributeObjective(Binding const& binding, SeparableDistance const& distance)
        : SeparableObjective(binding.inputs, distance, binding.execution),
          columns_(binding.options.attributes.columns(), binding.inputs.targets()) {
        for (std::size_t target = 0; target < columns_.columns(); ++target) {
            for (std::size_t j = 0; j < columns_.rows(); ++j) {
                columns_(j, target) = binding.options.attributes(target, j);
            }
        }
    }

private:
    void measure(Element image, std::size_t first, std::span<double> distances) const override {
        if (image == unmatched) {
            SeparableObjective::measure(image, first, distances);
            return;
        }
        std::ranges::fill(distances, 0);
        for (std::size_t j = 0; j < columns_.rows(); ++j) {
            double const own = columns_(j, image);
            double const* const others = &columns_(j, first);
            for (std::size_t i = 0; i < distances.size(); ++i) {
                distances[i] += (own - others[i]) * (own - others[i]);
            }
        }
        std::ranges::for_each(distances, [](double& sum) { sum = std::sqrt(sum); });
    }

    Matrix<double> columns_;  ///< One row an attribute.
};

}  // namespace

ObjectivePointer bind_attribute(Binding const& binding) {
    check_attributes(binding.options.attributes, binding.inputs.targets());
    auto const between_images = [attributes = binding.options.attributes,
                                 cost = unmatched_cost(binding)](Element a, Element b) {
        if (a == b) {
            return 0.0;
        }
        return a == unmatched || b == unmatched ? cost
                                                : euclidean(attributes.row(a), attributes.row(b));
    };
    return std::make_unique<AttributeObjective>(
        binding, SeparableDistance{between_images, !binding.inputs.all_permutations()});
}

}  // namespace epitome::detail
