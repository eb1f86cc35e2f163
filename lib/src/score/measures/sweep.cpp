#include "score/measures/sweep.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#include "geometry/distances.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "score/measures/sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Replaces each x ≥ 0 by 2^(−rate·x), to five digits. Highway's own exponential fuses its
/// multiplications where the processor can, so its bits vary.
void decay(std::span<float> values, float rate) {
    hn::CappedTag<float, panel_width> const floats;
    hn::RebindToSigned<decltype(floats)> const integers;
    constexpr float least_exponent = -60;
    constexpr std::array taylor = {0.0013333558F, 0.0096181291F, 0.0555041087F,
                                   0.2402265070F, 0.6931471806F, 1.0F};
    for (std::size_t i = 0; i < values.size(); i += hn::Lanes(floats)) {
        auto const exponent =
            hn::Max(hn::Mul(hn::LoadU(floats, &values[i]), hn::Set(floats, -rate)),
                    hn::Set(floats, least_exponent));
        auto const whole = hn::NearestInt(exponent);
        auto const fraction = hn::Sub(exponent, hn::ConvertTo(floats, whole));
        auto power = hn::Set(floats, taylor[0]);
        for (std::size_t term = 1; term < taylor.size(); ++term) {
            power = hn::Add(hn::Mul(power, fraction), hn::Set(floats, taylor[term]));
        }
        // Adding to the exponent's bits multiplies by 2^whole.
        auto const bits = hn::Add(hn::BitCast(integers, power), hn::ShiftLeft<23>(whole));
        hn::StoreU(hn::BitCast(floats, bits), floats, &values[i]);
    }
}

/// `tile` has a row of `sweep_lanes` terms for each point from `first` on.
template <bool least>
void fold_tile(std::span<float const> tile, MergedRows const& merged, std::size_t first,
               double* HWY_RESTRICT folded) {
    hn::CappedTag<double, panel_width> const doubles;
    hn::Rebind<float, decltype(doubles)> const floats;
    for (std::size_t row = 0; row < tile.size() / sweep_lanes; ++row) {
        float const* const terms = &tile[row * sweep_lanes];
        for (auto const tally : merged.tallies(first + row)) {
            double* const results = folded + tally.slot * sweep_lanes;
            auto const copies = hn::Set(doubles, tally.copies);
            for (std::size_t lane = 0; lane < sweep_lanes; lane += hn::Lanes(doubles)) {
                auto const term = hn::PromoteTo(doubles, hn::LoadU(floats, terms + lane));
                auto const old = hn::LoadU(doubles, results + lane);
                hn::StoreU(least ? hn::Min(old, term) : hn::Add(old, hn::Mul(copies, term)),
                           doubles, results + lane);
            }
        }
    }
}

void add_tile(std::span<float const> tile, MergedRows const& merged, std::size_t first,
              double* folded) {
    fold_tile<false>(tile, merged, first, folded);
}

void keep_least_of_tile(std::span<float const> tile, MergedRows const& merged, std::size_t first,
                        double* folded) {
    fold_tile<true>(tile, merged, first, folded);
}

}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(decay);
HWY_EXPORT(add_tile);
HWY_EXPORT(keep_least_of_tile);

Matrix<double> sweep(Splits const& splits, MergedRows const& merged, Fold fold,
                     std::span<Row const> block, std::size_t begin, std::size_t end) {
    std::vector<Row> full_block(block.begin(), block.end());
    full_block.resize(sweep_lanes, block.front());
    PointBlock const lanes(gather(merged.points(), full_block));

    bool const least = fold.kind == Fold::least_squared_distance;
    AlignedVector<double> folded(splits.slots() * sweep_lanes,
                                 least ? std::numeric_limits<double>::infinity() : 0);
    auto const rate = static_cast<float>(
        std::min<double>(std::numbers::log2e / (2 * fold.bandwidth * fold.bandwidth),
                         std::numeric_limits<float>::max()));

    constexpr std::size_t tile_rows = 32;
    AlignedVector<float> buffer(tile_rows * sweep_lanes);
    for (auto first = begin; first < end; first += tile_rows) {
        auto const rows = slice(merged.points(), first, std::min(tile_rows, end - first));
        auto const tile = std::span(buffer).first(rows.rows() * sweep_lanes);
        (fold.kind == Fold::sum_of_distances ? distances : squared_distances)(rows, lanes, tile);
        if (fold.kind == Fold::sum_of_gaussians) {
            HWY_DYNAMIC_DISPATCH(decay)(tile, rate);
        }
        if (least) {
            HWY_DYNAMIC_DISPATCH(keep_least_of_tile)(tile, merged, first, folded.data());
        } else {
            HWY_DYNAMIC_DISPATCH(add_tile)(tile, merged, first, folded.data());
        }
    }
    return {{folded.begin(), folded.end()}, splits.slots(), sweep_lanes};
}

}  // namespace epitome::detail
#endif
