/// Numbers of up to eight digits and a decimal mark, perhaps after a minus.
///
/// Most cells of tables are such, and a loop over their digits would mispredict its end. They are
/// read in two steps, of which the second has no branch and so suits vector code.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

namespace epitome::detail {

struct ShortCell {
    /// The bytes after the minus, less '0' each, with the last one highest and zeros before them.
    std::uint64_t digits = ~std::uint64_t{0};
    double sign = 1;
};

/// It reads no byte outside `text`. The default stands for a cell that is too long.
[[nodiscard]] inline ShortCell short_cell(std::string_view text) {
    if (text.empty() || std::endian::native != std::endian::little) {
        return {};
    }
    std::size_t const minus = text.front() == '-' ? 1 : 0;
    text.remove_prefix(minus);
    auto const size = text.size();
    std::uint64_t word = 0;
    if (size - 4 <= 4) {
        std::uint32_t head = 0;
        std::uint32_t tail = 0;
        std::memcpy(&head, text.data(), 4);
        std::memcpy(&tail, text.data() + size - 4, 4);
        word = head | std::uint64_t{tail} << 8 * (size - 4);
    } else if (size - 1 < 3 && (size > 1 || text.front() >= '0')) {
        for (std::size_t const i : {std::size_t{0}, size / 2, size - 1}) {
            word |= std::uint64_t{static_cast<unsigned char>(text[i])} << 8 * i;
        }
    } else {
        return {};
    }
    return {(word ^ 0x3030303030303030) << 8 * (8 - size),
            std::bit_cast<double>(std::bit_cast<std::uint64_t>(1.0) | minus << 63)};
}

/// NaN unless the cell is such a number. Both its digits and the power of ten are exact doubles, so
/// their quotient is correctly rounded.
[[nodiscard]] inline double value_of(ShortCell cell, char decimal) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    std::uint64_t digits = cell.digits;
    // 1 in each byte that is no digit.
    std::uint64_t const mark = (((digits + (0x7F - 9) * each_byte) | digits) >> 7) & each_byte;
    std::uint64_t const before = mark != 0 ? mark - 1 : 0;
    std::uint64_t const own = (mark << 8) - mark;
    std::uint64_t const faults = (mark & before) | ((digits ^ (decimal ^ '0') * each_byte) & own);
    digits = (digits & ~(before | own)) | (digits & before) << 8;
    // Neighbours are joined into numbers of two digits, then four, then eight.
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    digits = (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
    double const divisor = cell.sign * ((mark & 0x00FF00FF00FF00FF) != 0 ? 1e1 : 1) *
                           ((mark & 0x0000FFFF0000FFFF) != 0 ? 1e2 : 1) *
                           ((mark & 0x00000000FFFFFFFF) != 0 ? 1e4 : 1);
    // A small whole number below the bits of 2⁵² is added to it. Unlike a cast, AVX2 can do that.
    double const whole =
        std::bit_cast<double>(digits | std::bit_cast<std::uint64_t>(0x1p52)) - 0x1p52;
    return faults == 0 ? whole / divisor : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace epitome::detail
