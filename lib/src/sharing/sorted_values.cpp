#include "sharing/sorted_values.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/key_sort.hpp"
#include "sharing/combine.hpp"

namespace epitome::detail {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

}  // namespace

// It is kept as a whole number that sorts as the value does.
void SortedValues::add(double value) {
    constexpr std::size_t values_in_turn = 1 << 13;
    std::uint64_t const key = key_of_number(value);
    std::memcpy(values_.extend(added_++ / values_in_turn % bins, sizeof key), &key, sizeof key);
}

std::vector<SortedValues::Run> SortedValues::at(std::span<std::size_t const> places) const {
    std::vector<std::size_t> length = {added_};
    add_up(team_, length);
    int const width = places.size() <= 20 && length[0] > 1 << 18 ? 16 : 8;
    std::vector<Run> runs(places.size());
    std::vector<std::uint64_t> prefixes(places.size());
    for (int shift = 64 - width; shift >= 0; shift -= width) {
        // Places with one prefix share the counts of the first of them.
        auto const counts_at = [&](std::uint64_t prefix) -> std::size_t {
            return std::ranges::lower_bound(prefixes, prefix) - prefixes.begin();
        };
        std::vector<std::size_t> counts(places.size() << width);
        for (std::size_t bin = 0; bin < bins; ++bin) {
            auto const bytes = values_.read(bin);
            for (std::string_view rest = bytes; !rest.empty();) {
                std::uint64_t key = 0;
                unpack(rest, key);
                key >>= shift;
                if (auto const i = counts_at(key >> width);
                    i < places.size() && prefixes[i] == key >> width) {
                    ++counts[i << width | (key & ((1U << width) - 1))];
                }
            }
        }
        add_up(team_, counts);
        auto longer = prefixes;
        for (std::size_t i = 0; i < places.size(); ++i) {
            auto const own = std::span(counts).subspan(counts_at(prefixes[i]) << width);
            std::size_t digit = 0;
            while (runs[i].first + own[digit] <= places[i]) {
                runs[i].first += own[digit++];
            }
            runs[i].count = own[digit];
            longer[i] = prefixes[i] << width | digit;
        }
        prefixes = longer;
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
        runs[i].value =
            std::bit_cast<double>(prefixes[i] >= sign_bit ? prefixes[i] ^ sign_bit : ~prefixes[i]);
    }
    return runs;
}

}  // namespace epitome::detail
