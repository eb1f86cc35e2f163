#include "geometry/distances.hpp"

#include <algorithm>

#include "core/ensure.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, panel_width / 2>;
using Vector = hn::Vec<Floats>;

HWY_INLINE void add_squares(float value, Vector left, Vector right, Vector& left_sum,
                            Vector& right_sum) {
    Vector const own = hn::Set(Floats(), value);
    Vector const to_left = hn::Sub(own, left);
    Vector const to_right = hn::Sub(own, right);
    left_sum = hn::Add(left_sum, hn::Mul(to_left, to_left));
    right_sum = hn::Add(right_sum, hn::Mul(to_right, to_right));
}

HWY_INLINE void store_pair(Vector left, Vector right, bool root, float* out) {
    Floats const tag;
    hn::StoreU(root ? hn::Sqrt(left) : left, tag, out);
    hn::StoreU(root ? hn::Sqrt(right) : right, tag, out + hn::Lanes(tag));
}

/// One row or four against two vectors of points at a time. Eight running sums hide the adder's
/// latency; they are named one by one because scalable vectors cannot form arrays.
template <bool four_rows>
void fill_rows(float const* row, PointBlock const& block, std::size_t first, std::size_t last,
               bool root, float* out) {
    Floats const tag;
    std::size_t const lanes = hn::Lanes(tag);
    std::size_t const columns = block.columns();
    std::size_t const stride = block.padded_size();
    float const* const panels = block.panel(0);
    for (std::size_t j = first; j < last; j += 2 * lanes) {
        float const* const panel = panels + (j - j % panel_width) * columns;
        Vector left0 = hn::Zero(tag), left1 = left0, left2 = left0, left3 = left0;
        Vector right0 = left0, right1 = left0, right2 = left0, right3 = left0;
        for (std::size_t column = 0; column < columns; ++column) {
            float const* const values = panel + column * panel_width + j % panel_width;
            Vector const left = hn::Load(tag, values);
            Vector const right = hn::Load(tag, values + lanes);
            add_squares(row[column], left, right, left0, right0);
            if constexpr (four_rows) {
                add_squares(row[columns + column], left, right, left1, right1);
                add_squares(row[2 * columns + column], left, right, left2, right2);
                add_squares(row[3 * columns + column], left, right, left3, right3);
            }
        }
        store_pair(left0, right0, root, out + j);
        if constexpr (four_rows) {
            store_pair(left1, right1, root, out + stride + j);
            store_pair(left2, right2, root, out + 2 * stride + j);
            store_pair(left3, right3, root, out + 3 * stride + j);
        }
    }
}

void fill_distances(Points rows, PointBlock const& block, bool root, std::span<float> out) {
    std::size_t const stride = block.padded_size();
    ensure(out.size() >= rows.rows() * stride, "the distances fit their buffer");
    ensure(stride == 0 || rows.columns() == block.columns(), "the points share one space");
    // All rows meet one tile of the block while it is in the second-level cache.
    constexpr std::size_t values_per_tile = 1 << 16;
    std::size_t const tile = padded(1 + values_per_tile / (block.columns() + 1));
    for (std::size_t first = 0; first < stride; first += tile) {
        std::size_t const last = std::min(stride, first + tile);
        std::size_t i = 0;
        for (; i + 4 <= rows.rows(); i += 4) {
            fill_rows<true>(rows.row(i).data(), block, first, last, root, &out[i * stride]);
        }
        for (; i < rows.rows(); ++i) {
            fill_rows<false>(rows.row(i).data(), block, first, last, root, &out[i * stride]);
        }
    }
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(fill_distances);

void distances(Points rows, PointBlock const& block, std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(fill_distances)(rows, block, true, out);
}

void squared_distances(Points rows, PointBlock const& block, std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(fill_distances)(rows, block, false, out);
}

}  // namespace epitome::detail
#endif
