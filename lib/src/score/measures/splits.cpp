#include "score/measures/splits.hpp"

#include <algorithm>

namespace epitome::detail {

Figures worst_parts(Splits const& splits, std::span<double const> by_slot) {
    Figures figures;
    for (std::size_t split = 0; split < splits.count(); ++split) {
        auto const parts = by_slot.subspan(split * splits.parts(), splits.parts());
        figures.values.push_back(std::ranges::max(parts));
        if (split == 0) {
            figures.by_part.assign(parts.begin(), parts.end());
        }
    }
    return figures;
}

}  // namespace epitome::detail
