/// The sum over the sources of the Euclidean distance between the attributes of their two images.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "assignment/candidates.hpp"
#include "core/parallel.hpp"
#include "core/transposed.hpp"
#include "core/vectorised.hpp"
#include "graph/comparison.hpp"
#include "median/distances/distances.hpp"
#include "median/distances/separable_objective.hpp"

namespace epitome::detail {
namespace {

constexpr double most_cost_per_distance = 1e6;

/// Squares and sums of such numbers stay finite.
constexpr double largest_value = 1e100;

double euclidean(std::span<double const> a, std::span<double const> b) {
    return std::sqrt(squared_gap(a, b));
}

/// Adds `weight` times the distances from `point` to the points from `first` on, of which `columns`
/// has one row for each coordinate. They have the bits of `euclidean`.
EPITOME_VECTORISED void add_lengths(std::span<double const> point, MatrixView<double> columns,
                                    double weight, std::size_t first, std::span<double> sums) {
    alignas(64) std::array<double, 128> squares;
    for (std::size_t start = 0; start < sums.size(); start += squares.size()) {
        std::size_t const count = std::min(squares.size(), sums.size() - start);
        for (std::size_t j = 0; j < point.size(); ++j) {
            double const own = point[j];
            double const* const others = &columns(j, first + start);
            for (std::size_t i = 0; i < count; ++i) {
                squares[i] = (j > 0 ? squares[i] : 0) + (own - others[i]) * (own - others[i]);
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            sums[start + i] += weight * std::sqrt(squares[i]);
        }
    }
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

class AttributeObjective final : public SeparableObjective {
public:
    AttributeObjective(Binding const& binding, SeparableDistance const& distance)
        : SeparableObjective(binding.inputs, distance, binding.execution),
          unmatched_cost_(distance.between_images(unmatched, 0)),
          attributes_(binding.options.attributes),
          columns_(transposed(attributes_)) {}

private:
    /// A source's most voted image. Any other costs at least `next`.
    struct Favourite {
        std::size_t image;
        double next;
    };

    /// Per target, a distance that no other is within: the gap to its neighbours along one line.
    [[nodiscard]] std::vector<double> clearances() const {
        std::size_t const targets = columns_.columns();
        std::vector<std::pair<double, std::size_t>> along(targets);
        Random random(0);
        double squares = 0;
        double rounding = 0;
        for (std::size_t j = 0; j < columns_.rows(); ++j) {
            double const direction = 1 + random.uniform();
            squares += direction * direction;
            for (std::size_t target = 0; target < targets; ++target) {
                along[target] = {along[target].first + direction * columns_(j, target), target};
                rounding = std::max(rounding, 0x1p-48 * std::abs(columns_(j, target)));
            }
        }
        rounding *= std::pow(static_cast<double>(columns_.rows()), 2);
        std::ranges::sort(along);
        std::vector<double> gaps(targets, HUGE_VAL);
        for (std::size_t i = 1; i < targets; ++i) {
            double const gap = std::max(0.0, along[i].first - along[i - 1].first - rounding);
            for (std::size_t const end : {along[i - 1].second, along[i].second}) {
                gaps[end] = std::min(gaps[end], gap / std::sqrt(squares));
            }
        }
        return gaps;
    }

    /// The cost is convex in the attributes. So from the favourite it rises in every direction by
    /// at least the favourite's votes, less the length of the gradient of the other votes' terms.
    [[nodiscard]] Favourite favourite_of(std::size_t source,
                                         std::span<double const> clearances) const {
        constexpr double rounding = 1e-12;
        auto const [image, weight] = std::ranges::max(poll()[source], {}, [](Poll::Entry entry) {
            return entry.answer == unmatched ? 0 : entry.votes;
        });
        if (image == unmatched) {
            return {0, -HUGE_VAL};
        }
        std::vector<double> gradient(attributes_.columns());
        for (auto const [other, votes] : poll()[source]) {
            double const length =
                other == unmatched ? 0 : euclidean(attributes_.row(image), attributes_.row(other));
            for (std::size_t j = 0; length > 0 && j < gradient.size(); ++j) {
                gradient[j] += votes * (attributes_(image, j) - attributes_(other, j)) / length;
            }
        }
        double const slope =
            weight - rounding * static_cast<double>(inputs().total_weight()) -
            std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
        return {static_cast<std::size_t>(image),
                slope > 0 ? (1 - rounding) * (cost(source, image) + slope * clearances[image])
                          : -HUGE_VAL};
    }

    CostFunctions cost_functions(Execution const& execution) const override {
        auto functions = SeparableObjective::cost_functions(execution);
        if (inputs().sources() < fewest_rows_for_candidates) {
            return functions;
        }
        auto const gaps = clearances();
        std::vector<Favourite> favourites;
        for (std::size_t source = 0; source < inputs().sources(); ++source) {
            favourites.push_back(favourite_of(source, gaps));
        }
        // Beside distances in few dimensions, to sum and store a matrix is dear.
        functions.rows_like_matrix += functions.rows_like_matrix * 256 / (columns_.rows() + 4);
        functions.window = [favourites, all = Window{0, gaps.size()}](std::size_t source,
                                                                      double most) {
            auto const [image, next] = favourites[source];
            return most < next ? Window{image, image + 1} : all;
        };
        return functions;
    }

    void add_distances(Element image, double weight, std::size_t first,
                       std::span<double> sums) const override {
        if (image == unmatched) {
            std::ranges::for_each(sums,
                                  [each = weight * unmatched_cost_](double& sum) { sum += each; });
        } else {
            add_lengths(attributes_.row(image), columns_, weight, first, sums);
        }
    }

    double unmatched_cost_;
    MatrixView<double> attributes_;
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
