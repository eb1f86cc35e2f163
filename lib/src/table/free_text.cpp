#include "table/free_text.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/unicode.hpp"
#include "core/vectorised.hpp"

namespace epitome::detail {
namespace {

/// Chinese and Japanese put no spaces between words, so each of their characters counts as one.
void hash_words(std::string_view text, std::vector<std::uint64_t>& words) {
    constexpr unsigned char first_ideograph_byte = 0xE3;
    words.clear();
    std::uint64_t word = 0;
    auto const end_word = [&] {
        if (word != 0) {
            words.push_back(mix_bits(std::exchange(word, 0)));
        }
    };
    for (unsigned char const byte : text) {
        bool const is_letter = (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
        bool const is_in_word = is_letter || (byte >= '0' && byte <= '9') || byte >= 0x80;
        if (!is_in_word || byte >= first_ideograph_byte) {
            end_word();
        }
        word = is_in_word ? (word + (is_letter ? byte | ' ' : byte)) * golden_gamma : 0;
    }
    end_word();
}

bool is_long_text(std::string_view text, std::size_t words) {
    return words >= 3 || (words > 0 && text.size() >= 20);
}

constexpr std::size_t recent_words = 64;

/// Each word stands for some random numbers. One that recurs must do so among the recent words.
EPITOME_VECTORISED std::array<std::int32_t, text_sketch_width> sum_of_distinct(
    std::span<std::uint64_t const> words) {
    std::array<std::int32_t, text_sketch_width> sums{};
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::size_t repeats = 0;
        for (std::size_t earlier = i - std::min(i, recent_words); earlier < i; ++earlier) {
            repeats += words[earlier] == words[i] ? 1 : 0;
        }
        Random random(words[i]);
        for (std::size_t first = 0; repeats == 0 && first < sums.size(); first += 8) {
            auto const bytes = std::bit_cast<std::array<std::int8_t, 8>>(random.bits());
            for (std::size_t j = 0; j < bytes.size(); ++j) {
                sums[first + j] += bytes[j];
            }
        }
    }
    return sums;
}

}  // namespace

bool is_free_text(Column const& column, std::size_t levels, std::size_t present) {
    // The sample that a table in pieces keeps has the least hashes, so those decide for both.
    constexpr std::size_t least_levels = 10;
    constexpr std::size_t most_judged = 200;
    if (column.kind != Column::Kind::text || levels < least_levels) {
        return false;
    }
    std::vector<std::pair<std::uint64_t, std::string_view>> judged;
    judged.reserve(column.levels.size());
    for (auto const& level : column.levels) {
        judged.emplace_back(hash_of_cell(level), level);
    }
    auto const end = judged.begin() + std::min<std::ptrdiff_t>(most_judged, std::ssize(judged));
    std::nth_element(judged.begin(), end, judged.end());
    judged.erase(end, judged.end());
    std::size_t long_cells = 0;
    std::size_t all_words = 0;
    std::vector<std::uint64_t> words;
    for (auto const& [hash, level] : judged) {
        hash_words(level, words);
        long_cells += is_long_text(level, words.size()) ? 1 : 0;
        all_words += words.size();
    }
    // Names of categories recur often and are short, so longer texts may recur more often.
    std::size_t const most_repeats = std::clamp<std::size_t>(all_words / judged.size(), 2, 16);
    return 2 * long_cells > judged.size() && levels * most_repeats >= present;
}

void sketch_text(std::string_view text, std::span<float> sketch) {
    thread_local std::vector<std::uint64_t> words;
    hash_words(is_ascii(text) ? text : std::string_view(case_folded(text)), words);
    if (!is_long_text(text, words.size())) {
        return;
    }
    if (words.size() > recent_words) {
        std::ranges::sort(words);
    }
    auto const sums = sum_of_distinct(words);
    double const length = std::sqrt(std::transform_reduce(
        sums.begin(), sums.end(), 1.0, std::plus(), [](double sum) { return sum * sum; }));
    std::ranges::transform(sums, sketch.begin(),
                           [&](double sum) { return static_cast<float>(sum / length); });
}

}  // namespace epitome::detail
