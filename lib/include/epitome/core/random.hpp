/// Random numbers that are the same with every standard library.
///
/// The generator is counter-based: draw i is SplitMix64's finaliser applied to key + i·γ (Steele,
/// Lea and Flood, 2014). Derive a key from the seed and an instance's own parameters, and no other
/// instance can change it.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>

namespace epitome {

namespace detail {

inline constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

[[nodiscard]] constexpr std::uint64_t mix_bits(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

}  // namespace detail

/// A key that depends on both arguments and on their order.
[[nodiscard]] constexpr std::uint64_t derive_key(std::uint64_t key, std::uint64_t value) {
    return detail::mix_bits(detail::mix_bits(key + detail::golden_gamma) + value);
}

[[nodiscard]] constexpr std::uint64_t derive_key(std::uint64_t key, std::string_view text) {
    for (char const letter : text) {
        key = derive_key(key, static_cast<unsigned char>(letter));
    }
    return derive_key(key, text.size());
}

class Random {
public:
    explicit constexpr Random(std::uint64_t key) : counter_(detail::mix_bits(key)) {}

    constexpr std::uint64_t bits() { return detail::mix_bits(counter_ += detail::golden_gamma); }

    /// Uniform in [0, bound), with a bias under bound / 2⁶⁴.
    constexpr std::uint64_t below(std::uint64_t bound) {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits()) * bound) >> 64);
    }

    /// Uniform in [0, 1).
    constexpr double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

    /// Standard normal.
    double normal();

    template <class Range>
    void shuffle(Range&& range) {
        for (auto size = std::size(range); size > 1; --size) {
            std::swap(range[size - 1], range[below(size)]);
        }
    }

private:
    std::uint64_t counter_;
};

}  // namespace epitome
