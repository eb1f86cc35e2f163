#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/large_vector.hpp"
#include "epitome/jobs/element_names.hpp"

namespace epitome::detail {

/// Numbers names as they come, and finally in the order of `ElementNames`. Several threads may add
/// names at once, and only the first numbers depend on their timing.
///
/// A flat hash table. Most identifiers are short, or share a stem such as "http://x.org/HP_" and
/// differ in a few last bytes. Those bytes stand in the slot, so a look-up is one cache miss. Any
/// other name has its hash there and is compared with its text, which takes two more. The names of
/// a batch wait for their misses together.
class NameCollector {
public:
    Element add(std::string_view name);
    /// The same for about a thousand names, whose numbers go to `numbers`.
    void add(std::span<std::string_view const> names, std::span<Element> numbers);

    /// The name stays where it is for as long as the collector lives.
    [[nodiscard]] std::string_view name_of(Element number) const;
    [[nodiscard]] std::size_t size() const { return names_.size(); }

    /// Frees the table. No name may be added afterwards.
    void stop_adding() { slots_ = LargeVector<Slot>(); }

    /// The names, and the final number for each that `add` returned. Unless `is_used` is empty, the
    /// names for which it has 0 are left out.
    [[nodiscard]] std::pair<ElementNames, std::vector<Element>> sorted(
        std::span<std::uint8_t const> is_used = {}) const;

private:
    /// The name's last bytes and its size, or else its hash.
    struct Slot {
        static constexpr std::uint32_t free = 0;
        static constexpr std::uint32_t hashed = 0xFFFFFFFF;

        std::uint64_t word;
        std::uint32_t rest;
        Element number;
    };

    struct [[gnu::packed]] Text {
        char const* start;
        std::uint32_t size;

        [[nodiscard]] std::string_view view() const { return {start, size}; }
    };

    static constexpr std::size_t slots_in_line = 4;

    [[nodiscard]] Slot key_of(std::string_view name) const;
    [[nodiscard]] std::size_t home_of(Slot key) const;
    void find(std::span<std::string_view const> names, std::span<Slot const> keys,
              std::span<Element> numbers) const;
    Element insert(std::string_view name, Slot key);
    void make_room(std::size_t names);

    std::once_flag has_stem_;
    std::string stem_;
    mutable std::shared_mutex mutex_;
    std::vector<LargeVector<char>> blocks_;  ///< The text. No block grows, so no name ever moves.
    LargeVector<Text> names_;                ///< By number.
    LargeVector<Slot> slots_ = LargeVector<Slot>(slots_in_line, Slot{});  ///< A power of two.
};

}  // namespace epitome::detail
