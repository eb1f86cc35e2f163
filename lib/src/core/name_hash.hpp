/// Names compared and hashed eight bytes at a time. Most are so short that a call would cost more.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/short_number.hpp"

namespace epitome::detail {

template <class Word = std::uint64_t>
[[nodiscard]] inline std::uint64_t word_at(char const* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// A word that holds each of fewer than eight bytes.
[[nodiscard]] inline std::uint64_t short_word(char const* bytes, std::size_t size) {
    if (size >= 4) {
        return word_at<std::uint32_t>(bytes) | word_at<std::uint32_t>(bytes + size - 4) << 32;
    }
    auto const at = [&](std::size_t i) { return word_at<std::uint8_t>(bytes + i); };
    return size == 0 ? 0 : at(0) | at(size / 2) << 8 | at(size - 1) << 16;
}

[[nodiscard]] inline bool starts_with(std::string_view name, std::string_view start) {
    auto const size = start.size();
    if (name.size() < size) {
        return false;
    }
    if (size < 8) {
        return short_word(name.data(), size) == short_word(start.data(), size);
    }
    auto const difference_at = [&](std::size_t at) {
        return word_at(name.data() + at) ^ word_at(start.data() + at);
    };
    auto difference = difference_at(size - 8) | difference_at(0);
    for (std::size_t at = 8; at + 8 < size && difference == 0; at += 8) {
        difference = difference_at(at);
    }
    return difference == 0;
}

/// Whether the cell is one to eight digits and nothing else.
[[nodiscard]] inline bool has_only_digits(ShortCell cell) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    return (((cell.digits + (0x7F - 9) * each_byte) | cell.digits) & 0x80 * each_byte) == 0 &&
           cell.sign > 0;
}

/// The bits of `ignored` count as set in every byte, so 0x20 gives one hash to a name in any letter
/// case. No result depends on its values.
[[nodiscard]] inline std::uint32_t hash_of_name(std::string_view name, std::uint8_t ignored = 0) {
    std::uint64_t hash = name.size() << 56;
    auto const mix = [&](std::uint64_t word) {
        word |= ignored * std::uint64_t{0x0101010101010101};
        auto const product = static_cast<unsigned __int128>(hash ^ word) * 0x9E3779B97F4A7C15;
        hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    };
    for (std::size_t at = 0; at + 8 < name.size(); at += 8) {
        mix(word_at(name.data() + at));
    }
    mix(name.size() < 8 ? short_word(name.data(), name.size())
                        : word_at(name.data() + name.size() - 8));
    return static_cast<std::uint32_t>(hash ^ hash >> 32);
}

}  // namespace epitome::detail
