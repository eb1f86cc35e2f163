#include "table/text_index.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "core/name_hash.hpp"

namespace epitome {

std::int32_t TextIndex::number_of(std::string_view text) {
    make_room(1);
    return number_of(text, detail::hash_of_name(text));
}

void TextIndex::add_numbers(std::span<std::string_view const> texts,
                            std::vector<std::int32_t>& numbers) {
    std::array<std::uint32_t, 32> hashes;
    for (std::size_t first = 0; first < texts.size(); first += hashes.size()) {
        std::size_t const count = std::min(hashes.size(), texts.size() - first);
        make_room(count);
        for (std::size_t i = 0; i < count; ++i) {
            hashes[i] = detail::hash_of_name(texts[first + i]);
            __builtin_prefetch(&slots_[hashes[i] & (slots_.size() - 1)]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            numbers.push_back(number_of(texts[first + i], hashes[i]));
        }
    }
}

inline std::int32_t TextIndex::number_of(std::string_view text, std::uint32_t hash) {
    for (std::size_t at = hash;; ++at) {
        auto& slot = slots_[at & (slots_.size() - 1)];
        if (slot.number == vacant) {
            slot = {hash, static_cast<std::int32_t>(texts_.size())};
            texts_.emplace_back(text);
            return slot.number;
        }
        if (slot.hash == hash && texts_[slot.number] == text) {
            return slot.number;
        }
    }
}

void TextIndex::make_room(std::size_t more) {
    if (2 * (texts_.size() + more) <= slots_.size()) {
        return;
    }

    constexpr std::size_t fewest_slots = 256;  // A few levels should seldom collide.
    auto const old =
        std::exchange(slots_, std::vector<Slot>(std::max(fewest_slots, 4 * slots_.size())));
    texts_.reserve(slots_.size() > fewest_slots ? slots_.size() / 2 : 0);
    auto const mask = slots_.size() - 1;
    for (auto const slot : old) {
        if (slot.number != vacant) {
            auto at = slot.hash & mask;
            while (slots_[at].number != vacant) {
                at = (at + 1) & mask;
            }
            slots_[at] = slot;
        }
    }
}

}  // namespace epitome
