#include "correspondence/name_collector.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <mutex>

#include "core/huge_pages.hpp"
#include "correspondence/name_hash.hpp"

namespace epitome::detail {
namespace {

/// `a == b`, without a call for so few bytes.
inline bool are_one_name(std::string_view a, std::string_view b) {
    constexpr std::size_t step = sizeof(std::uint64_t);
    if (a.size() != b.size() || a.size() < step) {
        return a == b;
    }
    auto const difference_at = [&](std::size_t at) {
        return word_at(a.data() + at) ^ word_at(b.data() + at);
    };
    auto difference = difference_at(a.size() - step);
    for (std::size_t at = 0; at + step < a.size() && difference == 0; at += step) {
        difference = difference_at(at);
    }
    return difference == 0;
}

}  // namespace

Element NameCollector::add(std::string_view name) {
    std::scoped_lock const lock(mutex_);
    make_room(1);
    return insert(name, hash_of_name(name));
}

void NameCollector::add(std::span<std::string_view const> names, std::span<Element> numbers) {
    std::vector<std::uint32_t> hashes(names.size());
    std::ranges::transform(names, hashes.begin(), [](auto name) { return hash_of_name(name); });
    find(names, hashes, numbers);
    if (auto const new_names = std::ranges::count(numbers, unmatched); new_names > 0) {
        std::scoped_lock const lock(mutex_);
        make_room(new_names);
        for (std::size_t i = 0; i < names.size(); ++i) {
            numbers[i] = numbers[i] == unmatched ? insert(names[i], hashes[i]) : numbers[i];
        }
    }
}

std::string_view NameCollector::name_of(Element number) const {
    std::shared_lock const lock(mutex_);
    return head_at(record_of_[number]).name();
}

std::pair<ElementNames, std::vector<Element>> NameCollector::sorted(
    std::span<std::uint8_t const> is_used) const {
    auto const counts = [&](std::size_t number) { return is_used.empty() || is_used[number] != 0; };
    LargeVector<std::string_view> used;
    used.reserve(size());
    for (std::size_t number = 0; number < size(); ++number) {
        if (counts(number)) {
            used.push_back(head_at(record_of_[number]).name());
        }
    }
    std::vector<Element> final_numbers;
    ElementNames names(used, final_numbers);
    final_numbers.resize(size());
    for (auto number = size(), place = used.size(); number-- > 0;) {
        final_numbers[number] = counts(number) ? final_numbers[--place] : unmatched;
    }
    return {std::move(names), std::move(final_numbers)};
}

/// The name's slot, or the free one where it belongs.
inline std::size_t NameCollector::slot_of(std::string_view name, std::uint32_t hash) const {
    auto const mask = slots_.size() - 1;
    for (auto at = hash & mask;; at = (at + 1) & mask) {
        auto const slot = slots_[at];
        if (slot.record == 0 ||
            (slot.hash == hash && are_one_name(head_at(slot.record).name(), name))) {
            return at;
        }
    }
}

/// Gives `unmatched` to each new name, and to the rare one whose hash another name has too. Each
/// round of the loop fetches a slot, fetches the record of an earlier slot, and compares a third.
void NameCollector::find(std::span<std::string_view const> names,
                         std::span<std::uint32_t const> hashes, std::span<Element> numbers) const {
    constexpr std::size_t lead = 24;
    std::array<Head const*, 32> heads = {};
    std::shared_lock const lock(mutex_);
    auto const mask = slots_.size() - 1;
    for (std::size_t i = 0; i < names.size() + 2 * lead; ++i) {
        if (i < names.size()) {
            __builtin_prefetch(&slots_[hashes[i] & mask]);
        }
        // Both differences wrap round while they are negative.
        if (auto const j = i - lead; j < names.size()) {
            auto at = hashes[j] & mask;
            while (slots_[at].hash != hashes[j] && slots_[at].record != 0) {
                at = (at + 1) & mask;
            }
            auto const* const head = slots_[at].record == 0 ? nullptr : &head_at(slots_[at].record);
            if (head != nullptr) {
                __builtin_prefetch(head);
                __builtin_prefetch(head + (names[j].size() + 7) / 8);
            }
            heads[j % heads.size()] = head;
        }
        if (auto const j = i - 2 * lead; j < names.size()) {
            auto const* const head = heads[j % heads.size()];
            numbers[j] =
                head != nullptr && are_one_name(head->name(), names[j]) ? head->number : unmatched;
        }
    }
}

Element NameCollector::insert(std::string_view name, std::uint32_t hash) {
    static_assert(sizeof(Head) == 8);
    Slot& slot = slots_[slot_of(name, hash)];
    if (slot.record != 0) {
        return head_at(slot.record).number;
    }
    auto const heads = 1 + (name.size() + 7) / 8;
    auto record = next_record_;
    while (record + heads > 2 * std::bit_floor(record)) {
        record = 2 * std::bit_floor(record);
    }
    constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max();
    if (record > most || name.size() > most) {
        throw InputError("the distinct names of one side may take at most 32 GB, and each 4 GB");
    }
    auto& block = blocks_[std::bit_width(record | 1) - 1];
    block.resize(std::bit_floor(record));
    Head& head = block[record - block.size()];
    head = {static_cast<Element>(size()), static_cast<std::uint32_t>(name.size())};
    name.copy(reinterpret_cast<char*>(&head + 1), name.size());
    next_record_ = record + heads;
    slot = {hash, static_cast<std::uint32_t>(record)};
    record_of_.push_back(slot.record);
    return head.number;
}

void NameCollector::make_room(std::size_t names) {
    if (2 * (size() + names) < slots_.size()) {
        return;
    }
    auto const old =
        std::exchange(slots_, LargeVector<Slot>(std::bit_ceil(2 * (size() + names) + 1), Slot{}));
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
