#include "correspondence/name_collector.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "core/huge_pages.hpp"
#include "correspondence/name_hash.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t words_for(std::size_t bytes) {
    return (bytes + 7) / 8;
}

}  // namespace

Element NameCollector::add(std::string_view name) {
    make_room(1);
    return number_of(name, hash_of_name(name));
}

void NameCollector::add(std::span<std::string_view const> names, std::span<Element> numbers) {
    make_room(names.size());
    auto const mask = slots_.size() - 1;
    std::array<std::uint32_t, batch_size> hashes;
    for (std::size_t i = 0; i < names.size(); ++i) {
        hashes[i] = hash_of_name(names[i]);
        __builtin_prefetch(&slots_[hashes[i] & mask]);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        auto at = hashes[i] & mask;
        while (slots_[at].hash != hashes[i] && slots_[at].record != 0) {
            at = (at + 1) & mask;
        }
        auto const record = slots_[at].record;
        __builtin_prefetch(&records_[record]);
        __builtin_prefetch(
            &records_[std::min(record + words_for(names[i].size()), records_.size() - 1)]);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        numbers[i] = number_of(names[i], hashes[i]);
    }
}

std::pair<ElementNames, std::vector<Element>> NameCollector::sorted() const {
    std::vector<std::string_view> all;
    reserve_large(all, count_);
    for (std::size_t record = 1; record < records_.size();
         record += 1 + words_for(records_[record].size)) {
        all.push_back(name_at(record));
    }
    std::vector<Element> final_numbers;
    ElementNames names(all, final_numbers);
    return {std::move(names), std::move(final_numbers)};
}

inline Element NameCollector::number_of(std::string_view name, std::uint32_t hash) {
    for (std::size_t at = hash;; ++at) {
        Slot& slot = slots_[at & (slots_.size() - 1)];
        if (slot.record == 0) {
            slot = {hash, add_record(name)};
            return records_[slot.record].number;
        }
        if (slot.hash == hash && name_at(slot.record) == name) {
            return records_[slot.record].number;
        }
    }
}

std::uint32_t NameCollector::add_record(std::string_view name) {
    static_assert(sizeof(Head) == 8);
    constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max();
    auto const record = records_.size();
    if (record > most || name.size() > most) {
        throw InputError("the distinct names of one side may take at most 32 GB, and each 4 GB");
    }
    records_.resize(record + 1 + words_for(name.size()));
    records_[record] = {static_cast<Element>(count_++), static_cast<std::uint32_t>(name.size())};
    std::ranges::copy(name, reinterpret_cast<char*>(records_.data() + record + 1));
    return static_cast<std::uint32_t>(record);
}

void NameCollector::make_room(std::size_t names) {
    if (2 * (count_ + names) < slots_.size()) {
        return;
    }
    auto const old =
        std::exchange(slots_, LargeVector<Slot>(std::bit_ceil(4 * (count_ + names) + 1), Slot{}));
    auto const mask = slots_.size() - 1;
    for (auto const slot : old) {
        if (slot.record != 0) {
            auto at = slot.hash & mask;
            while (slots_[at].record != 0) {
                at = (at + 1) & mask;
            }
            slots_[at] = slot;
        }
    }
}

}  // namespace epitome::detail
