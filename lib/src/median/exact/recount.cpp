#include "median/exact/recount.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "median/exact/recount.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::int32_t, Recount::width>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t width = Recount::width;

HWY_INLINE Vector plus_if_same(Vector sum, Vector a, Vector b, Vector weight) {
    return hn::IfThenElse(hn::Eq(a, b), hn::Add(sum, weight), sum);
}

void compare_all_inputs(Recount& block) {
    Tag const tag;
    std::span<std::int32_t const> const weights = block.weights;
    for (std::size_t lane = 0; lane < width; lane += hn::Lanes(tag)) {
        Element const* const images = block.images.data() + lane;
        std::int32_t* const votes = block.votes.data() + lane;
        for (std::size_t k = 0; k < weights.size(); k += 4) {
            auto const image0 = hn::Load(tag, images + k * width);
            auto const image1 = hn::Load(tag, images + (k + 1) * width);
            auto const image2 = hn::Load(tag, images + (k + 2) * width);
            auto const image3 = hn::Load(tag, images + (k + 3) * width);
            auto votes0 = hn::Zero(tag);
            auto votes1 = votes0;
            auto votes2 = votes0;
            auto votes3 = votes0;
            for (std::size_t j = 0; j < weights.size(); ++j) {
                auto const other = hn::Load(tag, images + j * width);
                auto const weight = hn::Set(tag, weights[j]);
                votes0 = plus_if_same(votes0, image0, other, weight);
                votes1 = plus_if_same(votes1, image1, other, weight);
                votes2 = plus_if_same(votes2, image2, other, weight);
                votes3 = plus_if_same(votes3, image3, other, weight);
            }
            hn::Store(votes0, tag, votes + k * width);
            hn::Store(votes1, tag, votes + (k + 1) * width);
            hn::Store(votes2, tag, votes + (k + 2) * width);
            hn::Store(votes3, tag, votes + (k + 3) * width);
        }
    }
}

/// The gain without `min_votes`, which is 0 for no pair.
HWY_INLINE Vector plain_gain(Recount const& block, Vector image, Vector votes, Vector abstentions) {
    Tag const tag;
    auto gain = hn::Sub(votes, abstentions);
    if (block.counts_both_sides) {
        gain = hn::Add(gain, votes);
    }
    if (!block.target_abstentions.empty()) {
        gain = hn::Sub(gain, hn::GatherIndex(tag, block.target_abstentions.data(),
                                             hn::Max(image, hn::Zero(tag))));
    }
    return hn::IfThenZeroElse(hn::Eq(image, hn::Set(tag, unmatched)), gain);
}

HWY_INLINE Vector threshold_gain(Recount const& block, Vector image, Vector votes) {
    Tag const tag;
    auto const lead = hn::Sub(votes, hn::Set(tag, block.least_votes));
    return hn::IfThenZeroElse(hn::Eq(image, hn::Set(tag, unmatched)),
                              hn::Add(hn::Add(lead, lead), hn::Set(tag, 1)));
}

void weigh_pairs(Recount& block) {
    Tag const tag;
    auto const zero = hn::Zero(tag);
    auto& found = block.contenders;
    std::size_t count = 0;
    for (std::size_t lane = 0; lane < width; lane += hn::Lanes(tag)) {
        auto const chosen = hn::Load(tag, &block.chosen[lane]);
        auto abstentions = zero;
        auto support = zero;
        for (std::size_t k = 0; k < block.weights.size(); ++k) {
            auto const image = hn::Load(tag, &block.images[k * width + lane]);
            auto const weight = hn::Set(tag, block.weights[k]);
            abstentions = plus_if_same(abstentions, image, hn::Set(tag, unmatched), weight);
            support = plus_if_same(support, image, chosen, weight);
        }
        hn::Store(hn::IfThenZeroElse(hn::Lt(chosen, zero), support), tag,
                  &block.chosen_votes[lane]);
        hn::Store(block.least_votes > 0 ? threshold_gain(block, chosen, support)
                                        : plain_gain(block, chosen, support, abstentions),
                  tag, &block.chosen_gains[lane]);

        auto const dual = hn::Load(tag, &block.source_duals[lane]);
        auto const bar = hn::Max(hn::Sub(dual, hn::Set(tag, 1)), zero);
        auto const lanes = hn::Iota(tag, static_cast<std::int32_t>(lane));
        for (std::size_t cell = lane; cell < block.images.size(); cell += width) {
            auto const image = hn::Load(tag, &block.images[cell]);
            auto const votes = hn::Load(tag, &block.votes[cell]);
            auto gain = plain_gain(block, image, votes, abstentions);
            hn::Store(hn::Add(hn::Load(tag, &block.recent_gains[cell]), gain), tag,
                      &block.recent_gains[cell]);
            gain = block.least_votes > 0 ? threshold_gain(block, image, votes) : gain;
            auto const contends = hn::AndNot(hn::Eq(image, chosen), hn::Gt(gain, bar));
            if (!hn::AllFalse(tag, contends)) {
                hn::StoreU(hn::Compress(lanes, contends), tag, &found.lanes[count]);
                hn::StoreU(hn::Compress(image, contends), tag, &found.targets[count]);
                hn::StoreU(hn::Compress(hn::Sub(hn::Max(gain, zero), dual), contends), tag,
                           &found.excess[count]);
                count += hn::CountTrue(tag, contends);
            }
        }
    }
    found.count = count;
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {
namespace {

HWY_EXPORT(compare_all_inputs);
HWY_EXPORT(weigh_pairs);

/// Comparing every two inputs is quadratic, and beyond these is slower than counting by target.
constexpr std::size_t most_inputs_compared = 128;

void copy_lanes(std::span<std::int32_t const> all, std::size_t first, std::int32_t padding,
                std::int32_t* lanes) {
    if (first + Recount::width <= all.size()) {
        std::copy_n(&all[first], Recount::width, lanes);
    } else {
        std::fill(std::ranges::copy(all.subspan(first), lanes).out, lanes + Recount::width,
                  padding);
    }
}

}  // namespace

Recount::Recount(CorrespondenceSet const& all, ExactMedian const& claimed,
                 MinimisationOptions const& options)
    : inputs(all),
      median(claimed),
      counts_both_sides(options.sides == Sides::both),
      least_votes(static_cast<std::int32_t>(
          std::min(options.min_votes.value_or(0), CorrespondenceSet::max_total_weight + 1))),
      weights((all.size() + 3) / 4 * 4),
      images(weights.size() * width, unmatched),
      votes(images.size(), 0),
      recent_gains(images.size(), 0),
      input_gains_(all.size()) {
    std::ranges::transform(all.weights(), weights.begin(),
                           [](Weight weight) { return static_cast<std::int32_t>(weight); });
    for (auto* const list : {&contenders.lanes, &contenders.targets, &contenders.excess}) {
        list->resize(images.size());
    }
    if (counts_both_sides && !all.all_permutations()) {
        target_abstentions.assign(all.targets(), static_cast<std::int32_t>(all.total_weight()));
        for (std::size_t k = 0; k < all.size(); ++k) {
            for (Element const image : all[k]) {
                if (image != unmatched) {
                    target_abstentions[image] -= weights[k];
                }
            }
        }
    }
}

std::size_t Recount::count_from(std::size_t first) {
    // The processor's own prefetcher cannot follow so many streams.
    std::size_t const ahead = std::min(first + 4 * width, inputs.sources() - 1);
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        __builtin_prefetch(&inputs[k][ahead]);
        copy_lanes(inputs[k], first, unmatched, &images[k * width]);
    }
    copy_lanes(median.correspondence, first, unmatched, chosen.data());
    copy_lanes(median.certificate.source_duals, first, 0, source_duals.data());
    if (inputs.size() <= most_inputs_compared) {
        HWY_DYNAMIC_DISPATCH(compare_all_inputs)(*this);
    } else {
        count_by_target();
    }
    Weight const largest_gain = 2 * inputs.total_weight();
    if (most_in_recent_gains_ + largest_gain > std::numeric_limits<std::int32_t>::max()) {
        std::ignore = input_gains();
    }
    most_in_recent_gains_ += largest_gain;
    HWY_DYNAMIC_DISPATCH(weigh_pairs)(*this);
    return std::min(width, inputs.sources() - first);
}

std::span<Weight const> Recount::input_gains() {
    for (std::size_t cell = 0; cell < inputs.size() * width; ++cell) {
        input_gains_[cell / width] += std::exchange(recent_gains[cell], 0);
    }
    most_in_recent_gains_ = 0;
    return input_gains_;
}

void Recount::count_by_target() {
    votes_by_target_.resize(inputs.targets() + 1);
    auto* const sums = votes_by_target_.data() + 1;  // So that `unmatched` is an index too.
    for (std::size_t lane = 0; lane < width; ++lane) {
        for (std::size_t k = 0; k < weights.size(); ++k) {
            sums[images[k * width + lane]] += weights[k];
        }
        for (std::size_t cell = lane; cell < images.size(); cell += width) {
            votes[cell] = sums[images[cell]];
        }
        for (std::size_t cell = lane; cell < images.size(); cell += width) {
            sums[images[cell]] = 0;
        }
    }
}

}  // namespace epitome::detail
#endif
