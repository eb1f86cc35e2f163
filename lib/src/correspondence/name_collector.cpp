#include "correspondence/name_collector.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <mutex>

#include "correspondence/name_hash.hpp"
#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

/// `a == b`, without a call for so few bytes.
inline bool are_one_name(std::string_view a, std::string_view b) {
    constexpr std::size_t step = sizeof(std::uint64_t);
    if (a.size() != b.size()) {
        return false;
    }
    if (a.size() < step) {
        return std::ranges::mismatch(a, b).in1 == a.end();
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

/// What the names begin with, but for digits at its end, which a sorted list may share by chance.
std::string_view stem_of(std::span<std::string_view const> names) {
    auto stem = names.front();
    for (auto const name : names) {
        stem = {stem.begin(), std::ranges::mismatch(stem, name).in1};
    }
    return stem.substr(0, stem.find_last_not_of("0123456789") + 1);
}

}  // namespace

inline NameCollector::Slot NameCollector::key_of(std::string_view name) const {
    constexpr std::size_t bytes_in_word = 8;
    constexpr std::size_t bytes_in_slot = 11;
    if (name.size() < stem_.size() || name.size() > stem_.size() + bytes_in_slot ||
        !are_one_name({name.data(), stem_.size()}, stem_)) {
        return {hash_of_name(name), Slot::hashed, unmatched};
    }
    Slot key{0, static_cast<std::uint32_t>(name.size() - stem_.size() + 1) << 24, unmatched};
    if (name.size() < bytes_in_word) {
        for (unsigned char const byte : name) {
            key.word = key.word << 8 | byte;
        }
        return key;
    }
    auto const* const bytes = reinterpret_cast<unsigned char const*>(name.data()) + name.size() -
                              std::min(name.size(), bytes_in_slot);
    key.word = word_at(name.data() + name.size() - bytes_in_word);
    key.rest |= bytes[0] | bytes[1] << 8 | bytes[2] << 16;
    return key;
}

/// The first slot of a cache line.
inline std::size_t NameCollector::home_of(Slot key) const {
    return mix_bits(key.word + key.rest * golden_gamma) & (slots_.size() - slots_in_line);
}

Element NameCollector::add(std::string_view name) {
    std::call_once(has_stem_, [] {});
    std::scoped_lock const lock(mutex_);
    make_room(1);
    return insert(name, key_of(name));
}

void NameCollector::add(std::span<std::string_view const> names, std::span<Element> numbers) {
    if (names.empty()) {
        return;
    }
    std::call_once(has_stem_, [&] { stem_ = stem_of(names); });
    LargeVector<Slot> keys(names.size());
    std::ranges::transform(names, keys.begin(), [&](auto name) { return key_of(name); });
    find(names, keys, numbers);
    if (auto const new_names = std::ranges::count(numbers, unmatched); new_names > 0) {
        std::scoped_lock const lock(mutex_);
        make_room(new_names);
        for (std::size_t i = 0; i < names.size(); ++i) {
            numbers[i] = numbers[i] == unmatched ? insert(names[i], keys[i]) : numbers[i];
        }
    }
}

std::string_view NameCollector::name_of(Element number) const {
    std::shared_lock const lock(mutex_);
    return names_[number].view();
}

std::pair<ElementNames, std::vector<Element>> NameCollector::sorted(
    std::span<std::uint8_t const> is_used) const {
    auto const counts = [&](std::size_t number) { return is_used.empty() || is_used[number] != 0; };
    LargeVector<std::string_view> used;
    used.reserve(size());
    for (std::size_t number = 0; number < size(); ++number) {
        if (counts(number)) {
            used.push_back(names_[number].view());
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

/// Gives `unmatched` to each new name, and to the rare one whose hash another name has too. A round
/// looks at one cache line for each name that is still open, with no branch that could go wrong.
void NameCollector::find(std::span<std::string_view const> names, std::span<Slot const> keys,
                         std::span<Element> numbers) const {
    constexpr std::size_t lead = 64;
    struct Search {
        std::size_t name;
        std::size_t line;
    };
    LargeVector<Search> open(keys.size());
    std::shared_lock const lock(mutex_);
    std::span const slots = slots_;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        open[i] = {i, home_of(keys[i])};
    }
    for (std::size_t count = open.size(), left = 0; count > 0; count = std::exchange(left, 0)) {
        for (std::size_t k = 0; k < std::min(lead, count); ++k) {
            __builtin_prefetch(&slots[open[k].line]);
        }
        for (std::size_t k = 0; k < count; ++k) {
            __builtin_prefetch(&slots[open[std::min(k + lead, count - 1)].line]);
            auto const [name, line] = open[k];
            Element found = unmatched;
            for (auto const& slot : slots.subspan(line).first<slots_in_line>()) {
                bool const is_same =
                    ((slot.word ^ keys[name].word) | (slot.rest ^ keys[name].rest)) == 0;
                found = std::max(found, slot.number | (static_cast<Element>(is_same) - 1));
            }
            numbers[name] = found;
            open[left] = {name, (line + slots_in_line) & (slots.size() - 1)};
            left += static_cast<std::size_t>(found == unmatched) &
                    static_cast<std::size_t>(slots[line + slots_in_line - 1].rest != Slot::free);
        }
    }
    std::vector<std::size_t> hashed;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (keys[i].rest == Slot::hashed && numbers[i] != unmatched) {
            hashed.push_back(i);
            __builtin_prefetch(&names_[numbers[i]]);
        }
    }
    for (std::size_t k = 0; k < hashed.size(); ++k) {
        auto const later = names_[numbers[hashed[std::min(k + lead, hashed.size() - 1)]]].view();
        __builtin_prefetch(later.data());
        __builtin_prefetch(later.data() + later.size());
        if (auto const i = hashed[k]; !are_one_name(names_[numbers[i]].view(), names[i])) {
            numbers[i] = unmatched;
        }
    }
}

Element NameCollector::insert(std::string_view name, Slot key) {
    auto at = home_of(key);
    for (; slots_[at].rest != Slot::free; at = (at + 1) & (slots_.size() - 1)) {
        if (auto const slot = slots_[at];
            slot.word == key.word && slot.rest == key.rest &&
            (key.rest != Slot::hashed || names_[slot.number].view() == name)) {
            return slot.number;
        }
    }
    if (std::max(size(), name.size()) >= std::numeric_limits<Element>::max()) {
        throw InputError("a side has at most 2,147,483,647 elements, and a name as many bytes");
    }
    if (blocks_.empty() || blocks_.back().size() + name.size() > blocks_.back().capacity()) {
        constexpr std::size_t smallest_block = 4096;
        auto const bytes = blocks_.empty() ? smallest_block : 2 * blocks_.back().capacity();
        blocks_.emplace_back().reserve(std::max(bytes, name.size()));
    }
    auto& block = blocks_.back();
    block.resize(block.size() + name.size());
    char* const text = block.data() + block.size() - name.size();
    name.copy(text, name.size());
    key.number = static_cast<Element>(size());
    names_.push_back({text, static_cast<std::uint32_t>(name.size())});
    slots_[at] = key;
    return key.number;
}

/// At most three slots in five are in use.
void NameCollector::make_room(std::size_t names) {
    auto const needed = (size() + names) * 5 / 3 + 1;
    if (needed <= slots_.size()) {
        return;
    }
    auto const old = std::exchange(slots_, LargeVector<Slot>(std::bit_ceil(needed), Slot{}));
    for (auto const slot : old) {
        if (slot.rest != Slot::free) {
            auto at = home_of(slot);
            while (slots_[at].rest != Slot::free) {
                at = (at + 1) & (slots_.size() - 1);
            }
            slots_[at] = slot;
        }
    }
}

}  // namespace epitome::detail
