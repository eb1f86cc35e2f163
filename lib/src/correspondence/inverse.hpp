#pragma once

#include <cstddef>

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// Per target, the source that has it, or `unmatched`.
[[nodiscard]] inline Correspondence inverse(CorrespondenceView images, std::size_t targets) {
    Correspondence owners(targets, unmatched);
    for (std::size_t source = 0; source < images.size(); ++source) {
        if (images[source] != unmatched) {
            owners[images[source]] = static_cast<Element>(source);
        }
    }
    return owners;
}

}  // namespace epitome::detail
