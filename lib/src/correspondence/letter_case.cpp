#include "correspondence/letter_case.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include <fmt/format.h>
#include <array>

#include "core/large_vector.hpp"
#include "core/name_hash.hpp"
#include "core/text.hpp"

namespace epitome::detail {
namespace {

/// For each element, the first whose name is the same in lower case. Empty if all differ.
std::vector<Element> first_spellings(ElementNames const& names) {
    constexpr std::uint8_t case_bit = 0x20;
    constexpr Element ahead = 16;
    std::array<bool, 256> occurs = {};
    for (unsigned char const byte : names.all_endings()) {
        occurs[byte] = true;
    }
    if (std::ranges::none_of(
            std::string_view("abcdefghijklmnopqrstuvwxyz"),
            [&](unsigned char letter) { return occurs[letter] && occurs[letter ^ case_bit]; })) {
        return {};
    }
    auto const count = static_cast<Element>(names.size());
    std::vector<std::uint32_t> hashes(count);
    for (Element i = 0; i < count; ++i) {
        hashes[i] = hash_of_name(names.ending(i), case_bit);
    }
    LargeVector<Element> slots(std::bit_ceil(4 * names.size()), unmatched);
    auto const mask = slots.size() - 1;
    std::vector<Element> firsts(count);
    bool has_twins = false;
    for (Element i = 0; i < count; ++i) {
        __builtin_prefetch(&slots[hashes[i + std::min(ahead, count - 1 - i)] & mask]);
        auto const is_twin = [&](Element other) {
            return hashes[other] == hashes[i] &&
                   lower_case(names.ending(other)) == lower_case(names.ending(i));
        };
        auto at = hashes[i] & mask;
        while (slots[at] != unmatched && !is_twin(slots[at])) {
            at = (at + 1) & mask;
        }
        has_twins |= slots[at] != unmatched;
        firsts[i] = slots[at] = slots[at] == unmatched ? i : slots[at];
    }
    return has_twins ? firsts : std::vector<Element>();
}

/// How the inputs spell one name.
struct SpellingsOfName {
    struct Use {
        Element element = unmatched;
        std::size_t input = 0;
    };
    Use last;
    Use other;  ///< An earlier use of another spelling than the last.
    bool is_meant = false;

    void add(Use use) {
        if (last.element != unmatched && last.element != use.element) {
            is_meant |= last.input == use.input;
            other = last;
        }
        last = use;
    }

    [[nodiscard]] bool is_slip() const { return other.element != unmatched && !is_meant; }
};

/// IRIs differ at their ends, so that is what a long one shows.
std::string ending_of(std::string_view name) {
    auto const cut = name.find_last_of("#/");
    return shortened(name) == name || cut == name.npos
               ? excerpt(name)
               : excerpt("..." + std::string(name.substr(cut)));
}

}  // namespace

std::optional<Message> warning_of_letter_case(ListedInputs const& inputs, std::size_t side,
                                              std::span<InputOrigin const> origins) {
    auto const& names = side == 0 ? inputs.sources : inputs.targets;
    auto const firsts = names.are_numbers() ? std::vector<Element>() : first_spellings(names);
    if (firsts.empty()) {
        return std::nullopt;
    }
    std::vector<SpellingsOfName> spellings(names.size());
    for (std::size_t k = 0; k < origins.size(); ++k) {
        for (Element const end : inputs.lists[k].ends(side)) {
            spellings[firsts[end]].add({end, k});
        }
    }
    auto const count = std::ranges::count_if(spellings, &SpellingsOfName::is_slip);
    if (count == 0) {
        return std::nullopt;
    }
    auto const& [last, other, is_meant] =
        *std::ranges::find_if(spellings, &SpellingsOfName::is_slip);
    return fmt::format(
        "{} in {} and {} in {} differ only in letter case, and count as two {}s{}. If they are "
        "one, spell them alike",
        ending_of(names[other.element]), origins[other.input].name, ending_of(names[last.element]),
        origins[last.input].name, side == 0 ? "source" : "target",
        count > 1 ? fmt::format(" ({} such names in all)", count) : "");
}

}  // namespace epitome::detail
