/// Numbers for the distinct keys or values of a list.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/random.hpp"

namespace epitome::detail {

/// Numbers distinct keys from 0, in the order of their first appearance.
class KeyIndex {
public:
    std::int32_t number_of(std::uint64_t key) {
        std::int32_t const number = at(key);
        return number != vacant ? number : add(key);
    }

    /// Negative for a key that has no number.
    [[nodiscard]] std::int32_t at(std::uint64_t key) const { return slots_[place_of(key)]; }

    /// By number.
    [[nodiscard]] std::vector<std::uint64_t> const& keys() const { return keys_; }

private:
    static constexpr std::int32_t vacant = -1;

    [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
        auto at = (key ^ key >> 32) * golden_gamma >> (64 - bits_);
        while (slots_[at] != vacant && keys_[slots_[at]] != key) {
            at = (at + 1) & (slots_.size() - 1);
        }
        return at;
    }
    std::int32_t add(std::uint64_t key);

    int bits_ = 8;
    /// A table with linear probing, at most half full.
    std::vector<std::int32_t> slots_ = std::vector(std::size_t{1} << bits_, vacant);
    std::vector<std::uint64_t> keys_;
};

/// Codes from 0, in the order in which the keys first appear.
[[nodiscard]] std::vector<std::int32_t> codes_by_appearance(std::span<std::uint64_t const> keys);

struct RankedValues {
    std::vector<double> distinct;     ///< Rising, but NaN comes first.
    std::vector<std::int32_t> ranks;  ///< Each value's place among those.
};

[[nodiscard]] RankedValues rank_values(std::span<double const> values);

/// Each code replaced by its rank among the distinct codes.
[[nodiscard]] std::vector<std::int32_t> dense_codes(std::span<std::int32_t const> codes);

}  // namespace epitome::detail
