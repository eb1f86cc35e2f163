/// Brute force over all one-to-one correspondences.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome::test {

/// Calls `visit` on every way to finish `images` from `source` on, partial ones included.
template <class Visit>
void for_each_matching(Correspondence& images, std::size_t source, std::size_t targets,
                       Visit const& visit) {
    if (source == images.size()) {
        visit(images);
        return;
    }
    auto const earlier = CorrespondenceView(images).first(source);
    for (Element image = unmatched; image < static_cast<Element>(targets); ++image) {
        if (image == unmatched || std::ranges::find(earlier, image) == earlier.end()) {
            images[source] = image;
            for_each_matching(images, source + 1, targets, visit);
        }
    }
}

struct Optima {
    double value = std::numeric_limits<double>::infinity();
    std::vector<bool> certain;  ///< Per source, whether all optima match it, and alike.
};

/// The least `value_of` a matching. Values within 10⁻¹³ of their size count as tied.
template <class Value>
Optima least_matchings(std::size_t sources, std::size_t targets, Value const& value_of) {
    Optima optima;
    Correspondence common;
    Correspondence images(sources);
    for_each_matching(images, 0, targets, [&](Correspondence const& matching) {
        double const value = value_of(matching);
        double const rounding = 1e-13 * std::min(std::abs(value), std::abs(optima.value));
        if (value < optima.value - rounding) {
            optima.value = value;
            common = matching;
        } else if (value - optima.value <= rounding) {
            std::ranges::transform(common, matching, common.begin(),
                                   [](Element a, Element b) { return a == b ? a : unmatched; });
        }
    });
    for (Element const image : common) {
        optima.certain.push_back(image != unmatched);
    }
    return optima;
}

}  // namespace epitome::test
