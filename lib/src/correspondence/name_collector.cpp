#include "correspondence/name_collector.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <mutex>

#include "core/name_hash.hpp"
#include "core/text_buffer.hpp"
#include "correspondence/name_order.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t names_in_batch = 2048;
constexpr std::size_t slots_in_line = 8;
constexpr std::size_t bytes_a_place = 4;

/// The two top bits of a key say whether it is a hash, and if so, whether of the stem too.
constexpr std::uint32_t hashed_key = 1U << 31;
constexpr std::uint32_t stemless_key = 3U << 30;

/// The number that a 1 and then `digits` spell, or 0 unless they are one to nine digits.
inline std::uint32_t key_of_digits(std::string_view digits) {
    static constexpr std::array<std::uint32_t, 9> powers = {
        1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
    if (digits.size() > 9) {
        return 0;
    }
    auto const size = std::min<std::size_t>(digits.size(), 8);
    auto const cell = short_cell(digits.substr(digits.size() - size));
    if (!has_only_digits(cell) || digits[0] < '0' || digits[0] > '9') {
        return 0;
    }
    std::uint32_t const start = digits.size() > size ? 10 + (digits[0] - '0') : 1;
    // Neighbours are joined into numbers of two digits, then four, then eight.
    auto word = (cell.digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return start * powers[size] + static_cast<std::uint32_t>(word * (10'000ULL << 32 | 1) >> 32);
}

}  // namespace

[[gnu::always_inline]] inline std::uint32_t NameCollector::key_of(std::string_view name) const {
    if (!starts_with(name, stem_)) {
        return hash_of_name(name) | stemless_key;
    }
    name.remove_prefix(stem_.size());
    auto const key = key_of_digits(name);
    return key != 0 ? key : hash_of_name(name) >> 2 | hashed_key;
}

/// The golden ratio spreads consecutive numbers so evenly that hardly two of them meet.
inline std::size_t NameCollector::home_of(std::uint32_t key) const {
    return std::uint64_t{key * 0x9E3779B9U} * slots_.size() >> 32;
}

/// The first slot on the key's way that is free or `is_wanted`. The way goes through a cache line
/// and then leaps, as numbers with a common factor may crowd round a few homes.
template <class Test>
inline std::size_t NameCollector::slot_for(std::uint32_t key, Test const& is_wanted) const {
    auto const home = home_of(key);
    auto at = home;
    for (std::size_t step = 1; slots_[at].key != 0 && !is_wanted(slots_[at]); ++step) {
        auto const leaps = step < slots_in_line ? 0 : step / slots_in_line * (mix_bits(key) | 1);
        at = ((home + leaps * slots_in_line) ^ step % slots_in_line) & (slots_.size() - 1);
    }
    return at;
}

inline char const* NameCollector::address_of(std::uint32_t place) const {
    auto const block = std::bit_width(place | 1) - 1;
    return blocks_[block].data() + (place ^ 1U << block) * bytes_a_place;
}

inline NameCollector::Entry NameCollector::entry_at(std::uint32_t place) const {
    char const* const end = address_of(place);
    Trailer trailer{};
    std::memcpy(&trailer, end, sizeof trailer);
    return {{end - trailer.size, trailer.size}, trailer.has_stem != 0, trailer.number};
}

inline std::string_view NameCollector::text_of(std::string_view name, std::uint32_t key) const {
    name.remove_prefix(key >= stemless_key ? 0 : stem_.size());
    return name;
}

void NameCollector::reserve(std::size_t names) {
    // A list may have far fewer names than pairs, so a large table must be earned.
    constexpr std::size_t most_expected = 1 << 19;
    names = std::min(names, most_expected);
    std::scoped_lock const lock(mutex_);
    make_room(names - std::min(names, size()));
}

Element NameCollector::add(std::string_view name) {
    std::call_once(has_stem_, [] {});
    std::scoped_lock const lock(mutex_);
    make_room(1);
    return insert(name, key_of(name));
}

void NameCollector::add(std::span<std::string_view const> names, std::span<Element> numbers) {
    for (std::size_t first = 0; first < names.size(); first += names_in_batch) {
        auto const count = std::min(names_in_batch, names.size() - first);
        add_batch(names.subspan(first, count), numbers.subspan(first, count));
    }
}

void NameCollector::add_batch(std::span<std::string_view const> names, std::span<Element> numbers) {
    std::call_once(has_stem_, [&] {
        // A sorted list may share the digits at the stem's end by chance. Numbers have no stem.
        auto const stem = names[0].find_first_of("0123456789-.") == 0 ? "" : stem_of(names);
        stem_ = stem.substr(0, stem.find_last_not_of("0123456789") + 1);
    });
    std::array<std::uint32_t, names_in_batch> keys;
    std::shared_lock reading(mutex_);
    for (std::size_t i = 0; i < names.size(); ++i) {
        keys[i] = key_of(names[i]);
        __builtin_prefetch(&slots_[home_of(keys[i])], 0, 2);
    }
    auto const new_names = find(names, keys, numbers);
    reading.unlock();
    if (new_names > 0) {
        std::scoped_lock const lock(mutex_);
        make_room(new_names);
        for (std::size_t i = 0; i < names.size(); ++i) {
            numbers[i] = numbers[i] == unmatched ? insert(names[i], keys[i]) : numbers[i];
        }
    }
}

std::string_view NameCollector::name_of(Element number) {
    std::scoped_lock const lock(mutex_);
    return whole_name(number);
}

std::string_view NameCollector::whole_name(std::size_t number) {
    if (auto const entry = entry_at(places_[number]); entry.has_stem && !stem_.empty()) {
        places_[number] = store(std::string(stem_).append(entry.text), false, number);
    }
    return entry_at(places_[number]).text;
}

std::pair<ElementNames, std::vector<Element>> NameCollector::sorted(
    std::span<std::uint8_t const> is_used) {
    auto const counts = [&](std::size_t number) { return is_used.empty() || is_used[number] != 0; };
    LargeVector<std::string_view> used;
    auto const stem = have_all_stem_ ? std::string_view(stem_) : "";
    used.reserve(size());
    for (std::size_t number = 0; number < size(); ++number) {
        if (counts(number)) {
            auto const entry = entry_at(places_[number]);
            used.push_back(have_all_stem_ ? entry.text.substr(entry.has_stem ? 0 : stem.size())
                                          : whole_name(number));
        }
    }
    std::vector<Element> final_numbers;
    ElementNames names(used, final_numbers, stem);
    final_numbers.resize(size());
    for (auto number = size(), place = used.size(); number-- > 0;) {
        final_numbers[number] = counts(number) ? final_numbers[--place] : unmatched;
    }
    return {std::move(names), std::move(final_numbers)};
}

/// Gives `unmatched` to each new name, and to the rare one whose hash another name has too. Returns
/// how many these are.
std::size_t NameCollector::find(std::span<std::string_view const> names,
                                std::span<std::uint32_t const> keys,
                                std::span<Element> numbers) const {
    std::span const slots = slots_;
    std::array<std::uint16_t, names_in_batch> hashed;
    std::size_t hashed_count = 0;
    std::size_t missing = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        auto const at = slot_for(keys[i], [&](Slot slot) { return slot.key == keys[i]; });
        numbers[i] = static_cast<Element>(slots[at].value);
        if (slots[at].key == 0) {
            numbers[i] = unmatched;
            ++missing;
        } else if (keys[i] >= hashed_key) {
            hashed[hashed_count++] = static_cast<std::uint16_t>(i);
            char const* const end = address_of(slots[at].value);
            __builtin_prefetch(end + sizeof(Trailer) - 1, 0, 2);
            __builtin_prefetch(end - text_of(names[i], keys[i]).size(), 0, 2);
        }
    }
    for (auto const i : std::span(hashed).first(hashed_count)) {
        auto const known = entry_at(static_cast<std::uint32_t>(numbers[i]));
        auto const text = text_of(names[i], keys[i]);
        bool const is_same = known.text.size() == text.size() && starts_with(known.text, text);
        numbers[i] = is_same ? known.number : unmatched;
        missing += is_same ? 0 : 1;
    }
    return missing;
}

Element NameCollector::insert(std::string_view name, std::uint32_t key) {
    auto const at = slot_for(key, [&](Slot slot) {
        return slot.key == key &&
               (key < hashed_key || entry_at(slot.value).text == text_of(name, key));
    });
    if (auto const slot = slots_[at]; slot.key != 0) {
        return key < hashed_key ? static_cast<Element>(slot.value) : entry_at(slot.value).number;
    }
    auto const number = static_cast<std::uint32_t>(size());
    have_all_stem_ = have_all_stem_ && key < stemless_key;
    places_.push_back(store(text_of(name, key), key < stemless_key, number));
    slots_[at] = {key, key < hashed_key ? number : places_.back()};
    return static_cast<Element>(number);
}

/// Returns the place of the new entry.
std::uint32_t NameCollector::store(std::string_view text, bool has_stem, std::size_t number) {
    constexpr std::size_t trailer_places = sizeof(Trailer) / bytes_a_place;
    auto const text_places = (text.size() + bytes_a_place - 1) / bytes_a_place;
    while (std::bit_floor(free_place_ + text_places + trailer_places) > free_place_) {
        free_place_ = 2 * std::bit_floor(free_place_);
    }
    auto const place = free_place_ + text_places;
    if (std::max(place, 2 * text.size()) > std::numeric_limits<std::uint32_t>::max()) {
        throw InputError("the names of one side may take 16 GB together, and one of them 2 GB");
    }
    if (auto& block = blocks_.at(std::bit_width(place | 1) - 1); block.empty()) {
        block.resize(std::bit_floor(place) * bytes_a_place);
    }
    free_place_ = place + trailer_places;
    char* const end = const_cast<char*>(address_of(static_cast<std::uint32_t>(place)));
    Trailer const trailer{static_cast<std::uint32_t>(text.size()), has_stem,
                          static_cast<Element>(number)};
    copy_text(text, end - text.size());
    std::memcpy(end, &trailer, sizeof trailer);
    return static_cast<std::uint32_t>(place);
}

/// At most three slots in five are in use.
void NameCollector::make_room(std::size_t names) {
    auto const needed = (size() + names) * 5 / 3 + 1;
    if (needed <= slots_.size()) {
        return;
    }
    auto const old = std::exchange(slots_, LargeVector<Slot>(std::bit_ceil(needed), Slot{}));
    for (auto const slot : old) {
        if (slot.key != 0) {
            slots_[slot_for(slot.key, [](Slot) { return false; })] = slot;
        }
    }
}

}  // namespace epitome::detail
