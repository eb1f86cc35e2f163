#include "table/slice.hpp"

#include <algorithm>
#include <cstring>

#include "core/text.hpp"
#include "core/vectorised.hpp"

namespace epitome::detail {

std::uint64_t hash_of_cell(std::string_view text) {
    std::uint64_t hash = golden_gamma * (text.size() + 1);
    for (std::size_t at = 0; at < text.size(); at += sizeof hash) {
        std::uint64_t word = 0;
        std::memcpy(&word, &text[at], std::min(sizeof word, text.size() - at));
        hash = mix_bits(hash ^ word);
    }
    return hash;
}

EPITOME_VECTORISED void add_hashes(std::span<double const> numbers, std::uint64_t factor,
                                   std::uint64_t* sums) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        sums[i] += factor * hash_of_cell(numbers[i]);
    }
}

std::uint64_t Slice::key(std::size_t i) const {
    if (values != nullptr) {
        return hash_of_cell((*this)[i]);
    }
    constexpr std::size_t most_exact_digits = 15;
    auto const number = codes[i] >= 0 && levels[codes[i]].size() <= most_exact_digits
                            ? parse_integer(levels[codes[i]])
                            : std::nullopt;
    return number ? hash_of_cell(static_cast<double>(*number)) : identity(i);
}

}  // namespace epitome::detail
