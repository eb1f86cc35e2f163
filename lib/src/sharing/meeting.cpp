#include "sharing/meeting.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "epitome/core/random.hpp"
#include "sharing/combine.hpp"

namespace epitome::detail {
namespace {

/// A bin should fit into the cache, but very many would each be written in crumbs.
std::size_t bins_for(std::size_t bytes, std::size_t ranks) {
    constexpr std::size_t bytes_per_bin = 1 << 19;
    constexpr std::size_t most_bins = 4096;
    return ranks * (1 + std::min(bytes / bytes_per_bin, most_bins) / ranks);
}

}  // namespace

Meeting::Meeting(std::size_t records, std::size_t note_bytes, Streaming const& streaming)
    : team_(streaming.team),
      record_bytes_(sizeof(std::uint64_t) + note_bytes),
      bins_(bins_for(records * record_bytes_, team_.size), side_budget(streaming), streaming) {}

void Meeting::for_each(std::size_t least_records, std::function<void(Notes)> const& visit) {
    constexpr std::uint32_t none = ~std::uint32_t{0};
    bins_.deliver(team_.size);
    // A table with linear probing holds each hash's first record, and the others are chained to it.
    std::vector<std::uint32_t> slots;
    std::vector<std::uint32_t> next;
    std::vector<std::uint32_t> firsts;
    std::vector<char const*> notes;
    for (auto bin = team_.rank; bin < bins_.count(); bin += team_.size) {
        auto const bytes = bins_.take(bin);
        auto const record = [&](std::size_t i) { return &bytes[i * record_bytes_]; };
        next.assign(bytes.size() / record_bytes_, none);
        slots.assign(std::bit_ceil(4 * next.size() + 1), none);
        firsts.clear();
        for (std::uint32_t i = 0; i < next.size(); ++i) {
            auto const hash = note_at<std::uint64_t>(record(i));
            auto slot = hash & (slots.size() - 1);
            while (slots[slot] != none && note_at<std::uint64_t>(record(slots[slot])) != hash) {
                slot = (slot + 1) & (slots.size() - 1);
            }
            bool const is_first = slots[slot] == none;
            if (is_first) {
                slots[slot] = i;
            } else {
                next[i] = std::exchange(next[slots[slot]], i);
            }
            if (least_records < 2 ? is_first : !is_first && next[i] == none) {
                firsts.push_back(slots[slot]);
            }
        }
        for (auto i : firsts) {
            for (notes.clear(); i != none; i = next[i]) {
                notes.push_back(record(i) + sizeof(std::uint64_t));
            }
            if (notes.size() >= least_records) {
                visit(notes);
            }
        }
    }
}

void KeyCounts::merge(KeyCounts const& other) {
    total += other.total;
    distinct += other.distinct;
    alone += other.alone;
    largest = std::max(largest, other.largest);
    divisor = divisor == 1 ? 1 : std::gcd(divisor, other.divisor);
}

// A key is sent once for many of its rows, so that a common one does not swell its bin.
void KeyCensus::add(std::span<std::uint64_t const> keys) {
    constexpr std::size_t keys_at_once = 1 << 14;
    for (std::size_t first = 0; first < keys.size(); first += keys_at_once) {
        auto const some = keys.subspan(first, std::min(keys_at_once, keys.size() - first));
        auto const codes = codes_by_appearance(some);
        std::vector<std::size_t> counts(some.size());
        for (auto const code : codes) {
            ++counts[code];
        }
        for (std::size_t i = 0; i < some.size(); ++i) {
            if (std::size_t const count = std::exchange(counts[codes[i]], 0); count > 0) {
                meeting_.add(some[i], &count);
            }
        }
    }
}

KeyCounts KeyCensus::counts() {
    KeyCounts counts;
    meeting_.for_each(1, [&](Meeting::Notes notes) {
        std::size_t count = 0;
        for (char const* const note : notes) {
            count += note_at<std::size_t>(note);
        }
        counts.merge({count, 1, count == 1 ? 1U : 0U, count, count});
    });
    combine(team_, counts);
    return counts;
}

}  // namespace epitome::detail
