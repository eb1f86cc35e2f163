/// Hamming distances from their definition. The targets' side is the sources' side of the inverses.
#include <algorithm>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "correspondence/inverse.hpp"
#include "epitome/median/hamming.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "median/exact/hamming_distance.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE Weight count_differences(Element const* a, Element const* b, std::size_t size) {
    hn::ScalableTag<Element> const tag;
    std::size_t const lanes = hn::Lanes(tag);
    std::size_t equal = 0;
    if (size < lanes) {
        for (std::size_t i = 0; i < size; ++i) {
            equal += a[i] == b[i];
        }
        return static_cast<Weight>(size - equal);
    }
    // The first vector counts only the odd elements, so that whole vectors reach the end.
    std::size_t const odd = size % lanes;
    equal = hn::CountTrue(
        tag, hn::And(hn::FirstN(tag, odd), hn::Eq(hn::LoadU(tag, a), hn::LoadU(tag, b))));
    for (std::size_t i = odd; i < size; i += lanes) {
        equal += hn::CountTrue(tag, hn::Eq(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i)));
    }
    return static_cast<Weight>(size - equal);
}

Weight differences(CorrespondenceView a, CorrespondenceView b) {
    return count_differences(a.data(), b.data(), a.size());
}

/// Adds the distances from the rows in [first, last) to those before them.
void add_band(MatrixView<Element> rows, std::size_t first, std::size_t last,
              Matrix<Weight>& distances) {
    constexpr std::size_t slab = 1024;  // So that the band's part stays in the first cache.
    for (std::size_t from = 0; from < rows.columns(); from += slab) {
        std::size_t const size = std::min(slab, rows.columns() - from);
        for (std::size_t j = 0; j < last; ++j) {
            for (std::size_t i = std::max(first, j + 1); i < last; ++i) {
                distances(i, j) += count_differences(&rows(i, from), &rows(j, from), size);
            }
        }
    }
}

}  // namespace
}  // namespace epitome::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome {
namespace {

HWY_EXPORT(differences);
HWY_EXPORT(add_band);

void check_length(CorrespondenceView correspondence, std::size_t sources) {
    if (correspondence.size() != sources) {
        throw InputError(fmt::format("correspondences of {} and {} sources cannot be compared",
                                     correspondence.size(), sources));
    }
}

std::size_t targets_reached(std::span<Element const> images) {
    Element largest = unmatched;
    for (Element const image : images) {
        largest = std::max(largest, image);
    }
    return static_cast<std::size_t>(Weight{largest} + 1);
}

void add_lower_triangle(MatrixView<Element> rows, Matrix<Weight>& distances,
                        Execution const& execution) {
    constexpr std::size_t band = 8;
    constexpr std::size_t work_worth_threads = 1 << 22;
    bool const small = rows.rows() * rows.values().size() < work_worth_threads;
    parallel_for((rows.rows() + band - 1) / band, small ? Execution{.threads = 1} : execution,
                 [&](std::size_t index, int) {
                     std::size_t const last = std::min((index + 1) * band, rows.rows());
                     HWY_DYNAMIC_DISPATCH(add_band)(rows, index * band, last, distances);
                 });
}

}  // namespace

Weight hamming_distance(CorrespondenceView a, CorrespondenceView b, Sides sides) {
    check_length(a, b.size());
    Weight distance = HWY_DYNAMIC_DISPATCH(differences)(a, b);
    if (sides == Sides::both) {
        auto const targets = std::max(targets_reached(a), targets_reached(b));
        distance += HWY_DYNAMIC_DISPATCH(differences)(detail::inverse(a, targets),
                                                      detail::inverse(b, targets));
    }
    return distance;
}

Matrix<Weight> hamming_matrix(MatrixView<Element> rows, Sides sides, Execution const& execution) {
    Matrix<Weight> distances(rows.rows(), rows.rows());
    add_lower_triangle(rows, distances, execution);
    if (sides == Sides::both) {
        Matrix<Element> inverses(rows.rows(), targets_reached(rows.values()), unmatched);
        for (std::size_t k = 0; k < rows.rows(); ++k) {
            std::ranges::copy(detail::inverse(rows.row(k), inverses.columns()),
                              inverses.row(k).begin());
        }
        add_lower_triangle(inverses, distances, execution);
    }
    for (std::size_t i = 0; i < rows.rows(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            distances(j, i) = distances(i, j);
        }
    }
    return distances;
}

Weight hamming_sod(CorrespondenceSet const& inputs, CorrespondenceView candidate, Sides sides) {
    Weight sod = 0;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        sod += inputs.weights()[k] * hamming_distance(inputs[k], candidate, sides);
    }
    return sod;
}

std::vector<Weight> pair_votes(CorrespondenceSet const& inputs, CorrespondenceView candidate) {
    check_length(candidate, inputs.sources());
    std::vector<Weight> votes(candidate.size());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        CorrespondenceView const input = inputs[k];
        Weight const weight = inputs.weights()[k];
        for (std::size_t source = 0; source < votes.size(); ++source) {
            Element const image = input[source];
            bool const agrees = image == candidate[source];
            votes[source] += agrees && image != unmatched ? weight : 0;
        }
    }
    return votes;
}

}  // namespace epitome
#endif
