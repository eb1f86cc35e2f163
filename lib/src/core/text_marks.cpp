#include "core/text_marks.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/text_marks.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

TextMarks marks_in(std::string_view text, char separator, std::uint32_t* stops) {
    constexpr std::size_t block = 64;
    constexpr std::size_t bytes_fetched_ahead = 4096;
    hn::CappedTag<std::uint8_t, block> const tag;
    TextMarks marks;
    auto all_bits = hn::Zero(tag);
    std::array<char, block> last_block = {};
    text.copy(last_block.data(), block, text.size() / block * block);
    for (std::uint32_t start = 0; start < text.size(); start += block) {
        char const* const bytes = start + block <= text.size() ? &text[start] : last_block.data();
        __builtin_prefetch(text.data() + start + bytes_fetched_ahead, 0, 0);
        std::uint64_t found = 0;
        for (std::size_t at = 0; at < block; at += hn::Lanes(tag)) {
            auto const letters = hn::LoadU(tag, reinterpret_cast<std::uint8_t const*>(bytes + at));
            auto const line_feeds = hn::Eq(letters, hn::Set(tag, '\n'));
            marks.line_feeds += hn::CountTrue(tag, line_feeds);
            marks.quotes_and_returns += hn::CountTrue(
                tag,
                hn::Or(hn::Eq(letters, hn::Set(tag, '"')), hn::Eq(letters, hn::Set(tag, '\r'))));
            all_bits = hn::Or(all_bits, letters);
            std::array<std::uint8_t, 8> bits = {};
            hn::StoreMaskBits(tag, hn::Or(line_feeds, hn::Eq(letters, hn::Set(tag, separator))),
                              bits.data());
            auto const word = std::bit_cast<std::uint64_t>(bits);
            found |= (std::endian::native == std::endian::little ? word : __builtin_bswap64(word))
                     << at;
        }
        // Four at a time, the spare ones in vain, as no processor foresees how many a block has.
        auto* out = stops + marks.stops;
        marks.stops += std::popcount(found);
        do {
            for (int i = 0; i < 4; ++i, found &= found - 1) {
                *out++ = start + std::countr_zero(found);
            }
        } while (found != 0);
    }
    marks.is_ascii = hn::AllFalse(tag, hn::TestBit(all_bits, hn::Set(tag, 0x80)));
    return marks;
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(marks_in);

TextMarks mark_text(std::string_view text, char separator, std::uint32_t* stops) {
    return HWY_DYNAMIC_DISPATCH(marks_in)(text, separator, stops);
}

}  // namespace epitome::detail
#endif
