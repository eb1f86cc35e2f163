#include "jobs/named/name_collector.hpp"

#include <functional>

namespace epitome::detail {
namespace {

std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
}

}  // namespace

Element NameCollector::add(std::string_view name) {
    if (2 * starts_.size() > slots_.size()) {
        grow();
    }
    auto const hash = hash_of(name);
    auto& slot = slots_[slot_of(name, hash)];
    if (slot.number == unmatched) {
        slot = {hash, static_cast<Element>(starts_.size() - 1)};
        text_ += name;
        starts_.push_back(text_.size());
    }
    return slot.number;
}

std::pair<ElementNames, std::vector<Element>> NameCollector::sorted() const {
    auto const count = static_cast<Element>(starts_.size() - 1);
    std::vector<std::string> all;
    all.reserve(count);
    for (Element number = 0; number < count; ++number) {
        all.emplace_back(name_of(number));
    }
    ElementNames names(std::move(all));
    std::vector<Element> final_numbers(count);
    for (Element element = 0; element < count; ++element) {
        auto const name = names[element];
        final_numbers[slots_[slot_of(name, hash_of(name))].number] = element;
    }
    return {std::move(names), std::move(final_numbers)};
}

std::string_view NameCollector::name_of(Element number) const {
    return std::string_view(text_).substr(starts_[number], starts_[number + 1] - starts_[number]);
}

std::size_t NameCollector::slot_of(std::string_view name, std::uint32_t hash) const {
    auto const mask = slots_.size() - 1;
    auto at = hash & mask;
    while (slots_[at].number != unmatched &&
           (slots_[at].hash != hash || name_of(slots_[at].number) != name)) {
        at = (at + 1) & mask;
    }
    return at;
}

void NameCollector::grow() {
    for (auto const slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.number != unmatched) {
            slots_[slot_of(name_of(slot.number), slot.hash)] = slot;
        }
    }
}

}  // namespace epitome::detail
