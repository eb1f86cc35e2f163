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
    Element largest = 0;
    for (Element const image : images) {
        largest = std::max(largest, image);
    }
    if (std::cmp_greater(largest, most_bits_per_image * images.size())) {
        Correspondence sorted(images.begin(), images.end());
        std::ranges::sort(sorted);
        auto const twin = std::adjacent_find(std::ranges::lower_bound(sorted, 0), sorted.end());
        return twin == sorted.end() ? std::nullopt : std::optional(*twin);
    }
    // Negative numbers take no bit and no branch.
    std::vector<std::uint64_t> taken(largest / 64 + 1);
    for (Element const image : images) {
        auto const bit = static_cast<std::uint64_t>(image >= 0) << (image & 63);
        auto& word = taken[(image & ~(image >> 31)) >> 6];
        if ((std::exchange(word, word | bit) & bit) != 0) {
            return image;
        }
    }
    return std::nullopt;
}

}  // namespace epitome::detail
