#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace epitome::detail {

[[nodiscard]] inline std::uint64_t word_at(char const* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// A hash that takes eight bytes at a time. The bits of `ignored` count as set in every byte, so
/// 0x20 gives one hash to a name in any letter case. No result depends on its values.
[[nodiscard]] inline std::uint32_t hash_of_name(std::string_view name, std::uint8_t ignored = 0) {
    std::uint64_t hash = name.size() << 56;
    auto const mix = [&](std::uint64_t word) {
        word |= ignored * std::uint64_t{0x0101010101010101};
        auto const product = static_cast<unsigned __int128>(hash ^ word) * 0x9E3779B97F4A7C15;
        hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    };
    std::uint64_t word = 0;
    if (name.size() < sizeof word) {
        for (unsigned char const byte : name) {
            word = word << 8 | byte;
        }
    } else {
        for (std::size_t at = 0; at + sizeof word < name.size(); at += sizeof word) {
            mix(word_at(name.data() + at));
        }
        word = word_at(name.data() + name.size() - sizeof word);
    }
    mix(word);
    mix(0);
    return static_cast<std::uint32_t>(hash);
}

}  // namespace epitome::detail
