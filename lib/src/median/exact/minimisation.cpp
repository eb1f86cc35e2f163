#include "epitome/median/minimisation.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "median/exact/dense.hpp"
#include "median/exact/sparse.hpp"

namespace epitome {
namespace {

/// Up to here, filling a matrix takes less time than setting up the sparse solver.
constexpr std::size_t max_pairs_solved_densely = 64 * 64;

void complete_in_order(Correspondence& permutation) {
    std::vector<std::uint8_t> taken(permutation.size());
    for (Element const image : permutation) {
        if (image != unmatched) {
            taken[image] = 1;
        }
    }
    auto spare = taken.begin();
    for (Element& image : permutation) {
        if (image == unmatched) {
            spare = std::find(spare, taken.end(), 0);
            image = static_cast<Element>(spare++ - taken.begin());
        }
    }
}

/// Makes a median of a matching of the greatest gain.
ExactMedian finish(ExactMedian median, CorrespondenceSet const& inputs,
                   MinimisationOptions const& options) {
    if (options.min_votes) {
        median.sod = hamming_sod(inputs, median.correspondence, options.sides);
        return median;
    }
    auto const& [source_duals, target_duals] = median.certificate;
    median.sod = detail::sod_of_nothing(inputs, options.sides) -
                 std::accumulate(source_duals.begin(), source_duals.end(), Weight{0}) -
                 std::accumulate(target_duals.begin(), target_duals.end(), Weight{0});
    if (inputs.all_permutations()) {
        complete_in_order(median.correspondence);
    }
    return median;
}

}  // namespace

ExactMedian minimisation_median(CorrespondenceSet const& inputs,
                                MinimisationOptions const& options) {
    if (inputs.sources() * inputs.targets() <= max_pairs_solved_densely) {
        return dense_minimisation_median(inputs, options);
    }
    return finish(detail::sparse_matching(inputs, {inputs, options}, options.execution), inputs,
                  options);
}

ExactMedian dense_minimisation_median(CorrespondenceSet const& inputs,
                                      MinimisationOptions const& options, AssignmentSolver solver) {
    detail::check_dense_size(inputs);
    return finish(detail::dense_matching(inputs, {inputs, options}, {solver, options.execution}),
                  inputs, options);
}

}  // namespace epitome
