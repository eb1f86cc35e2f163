#include "median/exact/tally.hpp"

#include <array>
#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "median/exact/tally.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// The kernels take tables of `width` columns, a multiple of 16. Between counting and weighing, a
// cell holds its image's votes, negated if an earlier ballot has the same image.
HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<Gain, 16>;
using Vector = hn::Vec<Tag>;

HWY_INLINE Vector add_if_equal(Vector votes, Vector image, Element const* other, Vector weight) {
    return hn::IfThenElse(hn::Eq(image, hn::Load(Tag(), other)), hn::Add(votes, weight), votes);
}

/// Sums into `votes` the weights in [first, last) of the ballots that agree with `own`, for four
/// vectors of sources, whose sums the processor can overlap.
HWY_INLINE void sum_agreeing(Element const* own, Element const* images, Gain const* weights,
                             std::size_t first, std::size_t last, Gain* votes) {
    Tag const tag;
    std::size_t const lanes = hn::Lanes(tag);
    auto const own0 = hn::Load(tag, own);
    auto const own1 = hn::Load(tag, own + lanes);
    auto const own2 = hn::Load(tag, own + 2 * lanes);
    auto const own3 = hn::Load(tag, own + 3 * lanes);
    auto sum0 = hn::Zero(tag);
    auto sum1 = sum0;
    auto sum2 = sum0;
    auto sum3 = sum0;
    for (std::size_t ballot = first; ballot < last; ++ballot) {
        Element const* const other = images + ballot * VoteTally::max_width;
        auto const weight = hn::Set(tag, weights[ballot]);
        sum0 = add_if_equal(sum0, own0, other, weight);
        sum1 = add_if_equal(sum1, own1, other + lanes, weight);
        sum2 = add_if_equal(sum2, own2, other + 2 * lanes, weight);
        sum3 = add_if_equal(sum3, own3, other + 3 * lanes, weight);
    }
    hn::Store(sum0, tag, votes);
    hn::Store(sum1, tag, votes + lanes);
    hn::Store(sum2, tag, votes + 2 * lanes);
    hn::Store(sum3, tag, votes + 3 * lanes);
}

/// Needs the greatest width.
void count_by_comparing(Element const* images, std::span<Gain const> weights, Gain* votes) {
    Tag const tag;
    std::size_t const lanes = hn::Lanes(tag);
    alignas(64) std::array<Gain, VoteTally::max_width> earlier;
    for (std::size_t ballot = 0; ballot < weights.size(); ++ballot) {
        Element const* const own = images + ballot * VoteTally::max_width;
        Gain* const row = votes + ballot * VoteTally::max_width;
        for (std::size_t i = 0; i < VoteTally::max_width; i += 4 * lanes) {
            sum_agreeing(own + i, images + i, weights.data(), 0, ballot, &earlier[i]);
            sum_agreeing(own + i, images + i, weights.data(), ballot, weights.size(), row + i);
        }
        for (std::size_t i = 0; i < VoteTally::max_width; i += lanes) {
            auto const before = hn::Load(tag, &earlier[i]);
            auto const all = hn::Add(before, hn::Load(tag, row + i));
            hn::Store(hn::IfThenElse(hn::Eq(before, hn::Zero(tag)), all, hn::Neg(all)), tag,
                      row + i);
        }
    }
}

/// Turns votes into gains, and images into candidates.
void weigh(GainRule const& rule, std::size_t width, std::span<Element> images, Gain* cells) {
    Tag const tag;
    auto const zero = hn::Zero(tag);
    auto const none = hn::Set(tag, unmatched);
    auto const per_vote = hn::Set(tag, rule.per_vote);
    Gain const* const target_charges =
        rule.target_charges.empty() ? nullptr : rule.target_charges.data();
    for (std::size_t column = 0; column < width; column += hn::Lanes(tag)) {
        auto abstentions = zero;
        for (std::size_t i = column; rule.per_abstention != 0 && i < images.size(); i += width) {
            auto const abstains = hn::Eq(hn::Load(tag, &images[i]), none);
            abstentions = hn::IfThenElse(abstains, hn::Abs(hn::Load(tag, cells + i)), abstentions);
        }
        auto const charge = hn::Add(hn::Set(tag, rule.fixed_charge),
                                    hn::Mul(hn::Set(tag, rule.per_abstention), abstentions));
        for (std::size_t i = column; i < images.size(); i += width) {
            auto const image = hn::Load(tag, &images[i]);
            auto const votes = hn::Load(tag, cells + i);
            auto gain = hn::Sub(hn::Mul(per_vote, hn::Abs(votes)), charge);
            if (target_charges != nullptr) {
                gain = hn::Sub(gain, hn::GatherIndex(tag, target_charges, hn::Max(image, zero)));
            }
            gain = hn::IfThenZeroElse(hn::Eq(image, none), gain);
            hn::Store(gain, tag, cells + i);
            hn::Store(hn::IfThenElse(hn::Gt(hn::Min(gain, votes), zero), image, none), tag,
                      &images[i]);
        }
    }
}

void leaders_of(std::size_t width, std::span<Element const> candidates, Gain const* gains,
                Leaders leaders) {
    Tag const tag;
    auto const none = hn::Set(tag, unmatched);
    alignas(64) std::array<std::array<Gain, VoteTally::max_width>, 3> found;
    for (std::size_t column = 0; column < width; column += hn::Lanes(tag)) {
        auto target = none;
        auto best = hn::Zero(tag);
        auto second = best;
        for (std::size_t i = column; i < candidates.size(); i += width) {
            auto const candidate = hn::Load(tag, &candidates[i]);
            auto const gain = hn::IfThenZeroElse(hn::Eq(candidate, none), hn::Load(tag, gains + i));
            target = hn::IfThenElse(hn::Gt(gain, best), candidate, target);
            second = hn::Max(second, hn::Min(best, gain));
            best = hn::Max(best, gain);
        }
        hn::Store(target, tag, &found[0][column]);
        hn::Store(best, tag, &found[1][column]);
        hn::Store(second, tag, &found[2][column]);
    }
    std::copy_n(found[0].begin(), leaders.target.size(), leaders.target.begin());
    std::copy_n(found[1].begin(), leaders.best.size(), leaders.best.begin());
    std::copy_n(found[2].begin(), leaders.second.size(), leaders.second.begin());
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {
namespace {

HWY_EXPORT(count_by_comparing);
HWY_EXPORT(weigh);
HWY_EXPORT(leaders_of);

constexpr std::size_t line_of_elements = 16;

}  // namespace

VoteTally::VoteTally(Ballots const& ballots, GainRule const& rule)
    : ballots_(ballots),
      rule_(rule),
      width_(ballots.size() <= max_compared_ballots ? max_width : line_of_elements),
      images_(ballots.size() * width_, unmatched),
      gains_(images_.size()) {}

std::size_t VoteTally::count_from(std::size_t first) {
    std::size_t const size = std::min(width_, ballots_.sources - first);
    // The processor's own prefetcher cannot follow so many streams.
    std::size_t const ahead = std::min(first + 3 * width_, ballots_.sources);
    for (std::size_t ballot = 0; ballot < ballots_.size(); ++ballot) {
        Element const* const images = ballots_.images[ballot].data();
        for (std::size_t next = first + 2 * width_; next < ahead; next += line_of_elements) {
            __builtin_prefetch(images + next);
        }
        std::copy_n(images + first, size, &images_[ballot * width_]);
    }
    count();
    return size;
}

std::size_t VoteTally::count_first_of(std::span<Element const> sources) {
    std::size_t const size = std::min(width_, sources.size());
    for (std::size_t ballot = 0; ballot < ballots_.size(); ++ballot) {
        Element const* const images = ballots_.images[ballot].data();
        for (std::size_t column = 0; column < size; ++column) {
            images_[ballot * width_ + column] = images[sources[column]];
        }
    }
    count();
    return size;
}

void VoteTally::find_leaders(Leaders leaders) const {
    HWY_DYNAMIC_DISPATCH(leaders_of)(width_, images_, gains_.data(), leaders);
}

void VoteTally::count() {
    if (ballots_.size() <= max_compared_ballots) {
        HWY_DYNAMIC_DISPATCH(count_by_comparing)(images_.data(), ballots_.weights, gains_.data());
    } else {
        count_by_target();
    }
    HWY_DYNAMIC_DISPATCH(weigh)(rule_, width_, images_, gains_.data());
}

void VoteTally::count_by_target() {
    votes_by_image_.resize(ballots_.targets + 1);
    Gain* const votes = votes_by_image_.data() + 1;  // So that `unmatched` is an index too.
    for (std::size_t column = 0; column < width_; ++column) {
        for (std::size_t ballot = 0; ballot < ballots_.size(); ++ballot) {
            votes[images_[ballot * width_ + column]] += ballots_.weights[ballot];
        }
        for (std::size_t i = column; i < images_.size(); i += width_) {
            gains_[i] = votes[images_[i]];
            votes[images_[i]] = -std::abs(gains_[i]);
        }
        for (std::size_t i = column; i < images_.size(); i += width_) {
            votes[images_[i]] = 0;
        }
    }
}

}  // namespace epitome::detail
#endif
