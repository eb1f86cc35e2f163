#include "sharing/collisions.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/key_sort.hpp"

namespace epitome::detail {

Collisions::Collisions(std::size_t items, Streaming const& streaming)
    : team_(streaming.team),
      item_bits_(static_cast<int>(std::bit_width(items))),
      bins_(std::size_t{1} << std::clamp(item_bits_ - 16, 0, 12), side_budget(streaming),
            streaming) {}

void Collisions::add(std::span<std::uint64_t const> hashes, std::span<std::uint32_t const> numbers,
                     std::uint64_t factor, std::uint64_t offset) {
    std::uint64_t const last_bin = bins_.count() - 1;
    std::uint64_t const kept = ~std::uint64_t{0} << item_bits_;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        std::uint64_t const record = (hashes[i] & kept) | (numbers[i] * factor + offset);
        std::memcpy(bins_.extend(hashes[i] & last_bin, sizeof record), &record, sizeof record);
    }
}

// Two sieves on the hashes' leading bits, which stay in the cache, leave few records to be sorted.
void Collisions::for_each(std::function<void(std::span<std::uint64_t const>)> const& visit) {
    bins_.deliver(team_.size);
    std::vector<std::uint64_t> records;
    std::vector<std::uint64_t> marks;
    std::vector<Keyed> left;
    for (auto bin = team_.rank; bin < bins_.count(); bin += team_.size) {
        auto const bytes = bins_.take(bin);
        records.resize(bytes.size() / sizeof records[0]);
        bytes.copy(reinterpret_cast<char*>(records.data()), bytes.size());
        for (int const skipped : {0, 12}) {
            // A word's low half marks the places that were seen, and its high half those seen
            // twice.
            int const bits = std::min(static_cast<int>(std::bit_width(records.size())) + 5,
                                      64 - item_bits_ - skipped);
            marks.assign(std::size_t{1} << (bits - 5), 0);
            for (auto const record : records) {
                auto const place = record << skipped >> (64 - bits);
                std::uint64_t const bit = std::uint64_t{1} << place % 32;
                marks[place / 32] |= bit | (marks[place / 32] & bit) << 32;
            }
            std::size_t kept = 0;
            for (auto const record : records) {
                auto const place = record << skipped >> (64 - bits);
                records[kept] = record;
                kept += marks[place / 32] >> (32 + place % 32) & 1;
            }
            records.resize(kept);
        }
        left.resize(2 * records.size());
        std::ranges::transform(records, left.begin(), [&](std::uint64_t record) {
            return Keyed{record >> item_bits_, record & ((std::uint64_t{1} << item_bits_) - 1)};
        });
        auto const sorted = std::span(left).first(records.size());
        sort_by_key(sorted, std::span(left).last(records.size()));
        for_each_run(sorted, [&](std::span<Keyed> run) {
            if (run.size() > 1) {
                std::ranges::transform(run, records.begin(), &Keyed::value);
                visit(std::span(records).first(run.size()));
            }
        });
    }
}

}  // namespace epitome::detail
