#include "split/methods/refined/swap_kernels.hpp"

#include "geometry/point_block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "split/methods/refined/swap_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, panel_width / 2>;
using Ints = hn::RebindToSigned<Floats>;

/// A table that fits one vector is read by a shuffle, which is many times faster than a gather.
template <bool few_parts>
HWY_INLINE hn::Vec<Floats> look_up(float const* table, hn::Vec<Ints> parts) {
    Floats const tag;
    if constexpr (few_parts) {
        return hn::TableLookupLanes(hn::LoadU(tag, table), hn::IndicesFromVec(tag, parts));
    } else {
        return hn::GatherIndex(tag, table, parts);
    }
}

template <bool few_parts>
std::size_t scan(SwapArrays const arrays, SwapOffer const offer) {
    Floats const tag;
    auto const weight = hn::Set(tag, offer.weight);
    auto const swap_class = hn::Set(Ints(), offer.swap_class);
    auto least = hn::Zero(tag);
    std::size_t best = arrays.size;
    for (std::size_t b = 0; b < arrays.size; b += hn::Lanes(tag)) {
        __builtin_prefetch(offer.upcoming + b);
        auto const parts = hn::LoadU(Ints(), arrays.parts + b);
        auto const pull = hn::Sub(hn::Mul(weight, hn::LoadU(tag, offer.field + b)),
                                  hn::LoadU(tag, arrays.own_fields + b));
        auto const strain = hn::Mul(look_up<few_parts>(offer.stiffnesses, parts),
                                    hn::LoadU(tag, offer.distances + b));
        auto const change = hn::Add(hn::Add(pull, look_up<few_parts>(offer.gains, parts)), strain);
        auto const lower = hn::Lt(change, least);
        if (HWY_LIKELY(hn::AllFalse(tag, lower))) {
            continue;
        }
        auto const same_class = hn::Eq(hn::LoadU(Ints(), arrays.classes + b), swap_class);
        auto const better = hn::And(lower, hn::RebindMask(tag, same_class));
        if (!hn::AllFalse(tag, better)) {
            least = hn::MinOfLanes(tag, hn::IfThenElse(better, change, least));
            auto const lane = hn::FindFirstTrue(tag, hn::And(better, hn::Eq(change, least)));
            best = b + static_cast<std::size_t>(lane);
        }
    }
    return best;
}

std::size_t scan_partners(SwapArrays const& arrays, SwapOffer const& offer) {
    return offer.part_count <= hn::Lanes(Floats()) ? scan<true>(arrays, offer)
                                                   : scan<false>(arrays, offer);
}

void shift(SwapArrays const arrays, SwapSide const a, SwapSide const b) {
    Floats const tag;
    for (std::size_t i = 0; i < arrays.size; i += hn::Lanes(tag)) {
        auto const step = hn::Sub(hn::LoadU(tag, a.distances + i), hn::LoadU(tag, b.distances + i));
        auto const field_a = hn::Add(hn::LoadU(tag, a.field + i), step);
        auto const field_b = hn::Sub(hn::LoadU(tag, b.field + i), step);
        hn::StoreU(field_a, tag, a.field + i);
        hn::StoreU(field_b, tag, b.field + i);
        auto const parts = hn::LoadU(Ints(), arrays.parts + i);
        auto const in_a = hn::RebindMask(tag, hn::Eq(parts, hn::Set(Ints(), a.part)));
        auto const in_b = hn::RebindMask(tag, hn::Eq(parts, hn::Set(Ints(), b.part)));
        auto own = hn::LoadU(tag, arrays.own_fields + i);
        own = hn::IfThenElse(in_a, hn::Mul(hn::Set(tag, a.weight), field_a), own);
        own = hn::IfThenElse(in_b, hn::Mul(hn::Set(tag, b.weight), field_b), own);
        hn::StoreU(own, tag, arrays.own_fields + i);
    }
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(scan_partners);
HWY_EXPORT(shift);

std::size_t best_partner(SwapArrays const& arrays, SwapOffer const& offer) {
    return HWY_DYNAMIC_DISPATCH(scan_partners)(arrays, offer);
}

void shift_fields(SwapArrays const& arrays, SwapSide const& a, SwapSide const& b) {
    HWY_DYNAMIC_DISPATCH(shift)(arrays, a, b);
}

}  // namespace epitome::detail
#endif
