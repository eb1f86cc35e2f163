#include "copies/point_hash.hpp"

#include <array>
#include <bit>

#include "core/vectorised.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {

EPITOME_VECTORISED void hash_points(PointBlock const& points, std::span<PointHash const> functions,
                                    std::uint64_t* out) {
    for (std::size_t h = 0; h < functions.size(); ++h) {
        auto const& [factors, shifts, cells_per_unit] = functions[h];
        // A sum with the first has no fraction, so its bits number the cell. Adding 0 turns -0 into
        // 0.
        float const rounder = shifts.empty() ? 0 : 0x1.8p23F;
        for (std::size_t first = 0; first < points.size(); first += panel_width) {
            std::array<std::uint64_t, panel_width> sums{};
            for (std::size_t j = 0; j < factors.size(); ++j) {
                if (factors[j] == 0) {
                    continue;
                }
                float const* const values = points.panel(first) + j * panel_width;
                float const shift = shifts.empty() ? 0 : shifts[j];
                for (std::size_t i = 0; i < panel_width; ++i) {
                    sums[i] += factors[j] * std::bit_cast<std::uint32_t>(
                                                values[i] * cells_per_unit + shift + rounder);
                }
            }
            for (std::size_t i = 0; i < panel_width; ++i) {
                out[h * points.padded_size() + first + i] =
                    mix_bits(golden_gamma * (h + 1) + sums[i]);
            }
        }
    }
}

}  // namespace epitome::detail
