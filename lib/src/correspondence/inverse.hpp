#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include <cstddef>

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// Per target, the source that has it, or `unmatched`.
[[nodiscard]] inline Correspondence inverse(CorrespondenceView images, std::size_t targets) {
    Correspondence owners(targets, unmatched);
    for (std::size_t source = 0; source < images.size(); ++source) {
        if (images[source] >= 0) {
            owners[images[source]] = static_cast<Element>(source);
        }
    }
    return owners;
}

/// An image that two sources have, if there is one. Negative numbers are no images.
[[nodiscard]] inline std::optional<Element> repeated_image(CorrespondenceView images) {
    constexpr std::size_t most_bits_per_image = 64;
    std::int64_t const largest = images.empty() ? 0 : std::max(std::ranges::max(images), 0);
    if (std::cmp_greater(largest, most_bits_per_image * images.size())) {
        Correspondence sorted(images.begin(), images.end());
        std::ranges::sort(sorted);
        auto const twin = std::adjacent_find(std::ranges::lower_bound(sorted, 0), sorted.end());
        return twin == sorted.end() ? std::nullopt : std::optional(*twin);
    }
    std::vector<char> is_taken(largest + 1);
    for (Element const image : images) {
        if (image >= 0 && std::exchange(is_taken[image], 1) != 0) {
            return image;
        }
    }
    return std::nullopt;
}

}  // namespace epitome::detail
