/// Numbers and texts in the fixed little-endian form of stored files.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace epitome::experiments {

static_assert(std::endian::native == std::endian::little);

template <class Number>
void put(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<char const*>(&number), sizeof number);
}

template <class Number>
[[nodiscard]] std::string_view bytes_of(std::vector<Number> const& numbers) {
    return {reinterpret_cast<char const*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Its length, then its bytes.
inline void put_text(std::string& bytes, std::string_view text) {
    put(bytes, static_cast<std::uint32_t>(text.size()));
    bytes += text;
}

/// Takes from the front of some bytes. Throws std::out_of_range past their end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

    std::string_view take_bytes(std::size_t count) {
        auto const taken = rest_.substr(0, count);
        rest_ = rest_.substr(count);
        return taken;
    }

    template <class Number>
    Number take() {
        Number number;
        std::ranges::copy(take_bytes(sizeof number), reinterpret_cast<char*>(&number));
        return number;
    }

    template <class Number>
    void take_all(std::vector<Number>& numbers, std::size_t count) {
        auto const bytes = take_bytes(count * sizeof(Number));
        numbers.resize(count);
        std::ranges::copy(bytes, reinterpret_cast<char*>(numbers.data()));
    }

    std::string_view take_text() { return take_bytes(take<std::uint32_t>()); }
    std::string_view take_rest() { return take_bytes(rest_.size()); }

private:
    std::string_view rest_;
};

}  // namespace epitome::experiments
