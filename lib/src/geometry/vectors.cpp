#include "geometry/vectors.hpp"

#include <array>
#include <limits>

#include "geometry/point_block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, panel_width / 2>;

std::size_t find_below(std::span<float const> values, std::size_t from, float bound) {
    Floats const tag;
    std::size_t i = from;
    for (; i + hn::Lanes(tag) <= values.size(); i += hn::Lanes(tag)) {
        auto const below = hn::Lt(hn::LoadU(tag, &values[i]), hn::Set(tag, bound));
        if (!hn::AllFalse(tag, below)) {
            return i + static_cast<std::size_t>(hn::FindFirstTrue(tag, below));
        }
    }
    while (i < values.size() && values[i] >= bound) {
        ++i;
    }
    return i;
}

std::size_t keep_below(std::span<float const> values, float bound, float* out) {
    Floats const tag;
    std::size_t count = 0;
    for (std::size_t i = 0; i < values.size(); i += hn::Lanes(tag)) {
        auto const some = hn::LoadU(tag, &values[i]);
        auto const below = hn::Lt(some, hn::Set(tag, bound));
        hn::StoreU(hn::Compress(some, below), tag, out + count);
        count += hn::CountTrue(tag, below);
    }
    return count;
}

HWY_INLINE hn::Vec<Floats> sum_at(float const* a, float const* b, std::size_t i) {
    return hn::Add(hn::LoadU(Floats(), a + i), hn::LoadU(Floats(), b + i));
}

// Two passes, since the second finds its data in the first-level cache and has one branch to miss.
std::size_t find_least_sum(float const* values, float const* surcharges, std::size_t size) {
    Floats const tag;
    std::size_t const lanes = hn::Lanes(tag);
    auto least = hn::Set(tag, std::numeric_limits<float>::infinity());
    for (std::size_t i = 0; i < size; i += 2 * lanes) {
        least = hn::Min(
            least, hn::Min(sum_at(values, surcharges, i), sum_at(values, surcharges, i + lanes)));
    }
    least = hn::MinOfLanes(tag, least);
    for (std::size_t i = 0; i < size; i += lanes) {
        auto const found = hn::Eq(sum_at(values, surcharges, i), least);
        if (!hn::AllFalse(tag, found)) {
            return i + static_cast<std::size_t>(hn::FindFirstTrue(tag, found));
        }
    }
    return 0;
}

void accumulate(float* sums, float factor, float const* values, std::size_t size) {
    Floats const tag;
    for (std::size_t i = 0; i < size; i += hn::Lanes(tag)) {
        auto const term = hn::Mul(hn::Set(tag, factor), hn::LoadU(tag, values + i));
        hn::StoreU(hn::Add(hn::LoadU(tag, sums + i), term), tag, sums + i);
    }
}

float multiply_and_add(float const* a, float const* b, std::size_t size) {
    Floats const tag;
    constexpr std::size_t half = panel_width / 2;
    std::array<float, half> sums{};
    for (std::size_t lane = 0; lane < half; lane += hn::Lanes(tag)) {
        auto low = hn::Zero(tag);
        auto high = hn::Zero(tag);
        for (std::size_t i = lane; i < size; i += panel_width) {
            low = hn::Add(low, hn::Mul(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i)));
            high =
                hn::Add(high, hn::Mul(hn::LoadU(tag, a + i + half), hn::LoadU(tag, b + i + half)));
        }
        hn::StoreU(hn::Add(low, high), tag, &sums[lane]);
    }
    auto const quarter = [&](std::size_t i) {
        return (sums[i] + sums[i + 8]) + (sums[i + 4] + sums[i + 12]);
    };
    return (quarter(0) + quarter(2)) + (quarter(1) + quarter(3));
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(find_below);
HWY_EXPORT(keep_below);
HWY_EXPORT(find_least_sum);
HWY_EXPORT(accumulate);
HWY_EXPORT(multiply_and_add);

std::size_t first_below(std::span<float const> values, std::size_t from, float bound) {
    return HWY_DYNAMIC_DISPATCH(find_below)(values, from, bound);
}

std::size_t copy_below(std::span<float const> values, float bound, float* out) {
    return HWY_DYNAMIC_DISPATCH(keep_below)(values, bound, out);
}

std::size_t index_of_least_sum(std::span<float const> values, std::span<float const> surcharges) {
    return HWY_DYNAMIC_DISPATCH(find_least_sum)(values.data(), surcharges.data(), values.size());
}

void add_scaled(std::span<float> sums, float factor, std::span<float const> values) {
    HWY_DYNAMIC_DISPATCH(accumulate)(sums.data(), factor, values.data(), sums.size());
}

float dot(std::span<float const> a, std::span<float const> b) {
    return HWY_DYNAMIC_DISPATCH(multiply_and_add)(a.data(), b.data(), a.size());
}

}  // namespace epitome::detail
#endif
