#include "table/text_index.hpp"

#include <algorithm>
#include <functional>

namespace epitome {

std::int32_t TextIndex::number_of(std::string_view text) {
    if (2 * texts_.size() >= slots_.size()) {
        grow();
    }
    auto const hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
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

void TextIndex::grow() {
    constexpr std::size_t fewest_slots = 128;  // A few levels should seldom collide.
    auto const old =
        std::exchange(slots_, std::vector<Slot>(std::max(fewest_slots, 4 * slots_.size())));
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
