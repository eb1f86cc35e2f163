/// Text that is put together from millions of short pieces, for which a call costs more than the
/// copy.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

namespace epitome::detail {

template <std::size_t Bytes>
[[gnu::always_inline]] inline void copy_both_ends(std::string_view text, char* out) {
    std::memcpy(out, text.data(), Bytes);
    std::memcpy(out + text.size() - Bytes, text.data() + text.size() - Bytes, Bytes);
}

/// Returns the end of the copy.
[[gnu::always_inline]] inline char* copy_text(std::string_view text, char* out) {
    auto const size = text.size();
    if (size > 32) {
        std::memcpy(out, text.data(), size);
    } else if (size >= 16) {
        copy_both_ends<16>(text, out);
    } else if (size >= 8) {
        copy_both_ends<8>(text, out);
    } else if (size >= 4) {
        copy_both_ends<4>(text, out);
    } else if (size > 0) {
        out[size / 2] = text[size / 2];
        copy_both_ends<1>(text, out);
    }
    return out + size;
}

class TextBuffer {
public:
    /// Adds so many bytes, which the caller fills.
    [[gnu::always_inline]] [[nodiscard]] char* extend(std::size_t bytes) {
        auto const start = size_;
        size_ += bytes;
        if (size_ > room_.size()) [[unlikely]] {
            room_.resize(2 * size_);
        }
        return room_.data() + start;
    }

    [[gnu::always_inline]] void operator+=(std::string_view text) {
        copy_text(text, extend(text.size()));
    }
    void operator+=(char letter) { *extend(1) = letter; }
    void shrink_to(std::size_t size) { size_ = size; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::string_view view() const { return {room_.data(), size_}; }

private:
    std::string room_;
    std::size_t size_ = 0;
};

}  // namespace epitome::detail
