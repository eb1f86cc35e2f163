/// The two inner loops of the swap search, with the same bits on every vector target.
#pragma once

#include <cstddef>
#include <cstdint>

namespace epitome::detail {

/// Per unit of a block, in arrays of `size` entries, a multiple of `panel_width`.
struct SwapArrays {
    std::size_t size = 0;
    std::int32_t const* parts = nullptr;
    std::int32_t const* classes = nullptr;  ///< Only units of one class may trade places.
    float* own_fields = nullptr;            ///< The weighted field of the unit's own part.
};

/// A unit's offer to swap. With unit b of part p, it changes the objective by
///
///     weight * field[b] - own_fields[b] + gains[p] + stiffnesses[p] * distances[b]
struct SwapOffer {
    std::int32_t swap_class = 0;
    float weight = 0;
    float const* field = nullptr;
    float const* distances = nullptr;
    std::size_t part_count = 0;
    float const* gains = nullptr;        ///< Per part, padded to a multiple of `panel_width`.
    float const* stiffnesses = nullptr;  ///< Likewise.
    float const* upcoming = distances;   ///< The next offer's distances, to fetch meanwhile.
};

/// The first unit of the offer's class with the least change, if that is negative; otherwise
/// `arrays.size`.
[[nodiscard]] std::size_t best_partner(SwapArrays const& arrays, SwapOffer const& offer);

/// One of the two parts in a swap.
struct SwapSide {
    std::int32_t part = 0;
    float weight = 0;
    float* field = nullptr;
    float const* distances = nullptr;  ///< From the unit that left this part.
};

/// Adds `a.distances - b.distances` to a's field and takes it from b's, and renews `own_fields`.
void shift_fields(SwapArrays const& arrays, SwapSide const& a, SwapSide const& b);

}  // namespace epitome::detail
