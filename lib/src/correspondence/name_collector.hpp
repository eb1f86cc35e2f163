#pragma once

#include <array>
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
/// A flat hash table with slots of eight bytes. Most names share a stem such as "http://x.org/HP_",
/// and many only add a number to it. That number is their key, so a look-up is one cache miss. Any
/// other name has its hash for a key and is compared with its text, which takes one more. The names
/// of a batch wait for their misses together.
class NameCollector {
public:
    Element add(std::string_view name);
    /// The same for many, whose numbers go to `numbers`.
    void add(std::span<std::string_view const> names, std::span<Element> numbers);

    /// The name stays where it is for as long as the collector lives.
    [[nodiscard]] std::string_view name_of(Element number);
    [[nodiscard]] std::size_t size() const { return places_.size(); }

    /// Spares the table its growth up to so many names.
    void reserve(std::size_t names);

    /// Frees the table. No name may be added afterwards.
    void stop_adding() { slots_ = LargeVector<Slot>(); }

    /// The names, and the final number for each that `add` returned. Unless `is_used` is empty, the
    /// names for which it has 0 are left out.
    [[nodiscard]] std::pair<ElementNames, std::vector<Element>> sorted(
        std::span<std::uint8_t const> is_used = {});

private:
    struct Slot {
        std::uint32_t key;    ///< 0 if the slot is free.
        std::uint32_t value;  ///< The name's number or, if the key is a hash, its place.
    };

    /// What follows each name in the text. A place is where it starts, in units of its alignment.
    struct Trailer {
        std::uint32_t size : 31;
        std::uint32_t has_stem : 1;
        Element number;
    };

    struct Entry {
        std::string_view text;  ///< Without the stem, if it has that.
        bool has_stem;
        Element number;
    };

    [[nodiscard]] std::uint32_t key_of(std::string_view name) const;
    [[nodiscard]] std::size_t home_of(std::uint32_t key) const;
    template <class Test>
    [[nodiscard]] std::size_t slot_for(std::uint32_t key, Test const& is_wanted) const;
    [[nodiscard]] char const* address_of(std::uint32_t place) const;
    [[nodiscard]] Entry entry_at(std::uint32_t place) const;
    void add_batch(std::span<std::string_view const> names, std::span<Element> numbers);
    std::size_t find(std::span<std::string_view const> names, std::span<std::uint32_t const> keys,
                     std::span<Element> numbers) const;
    Element insert(std::string_view name, std::uint32_t key);
    [[nodiscard]] std::string_view text_of(std::string_view name, std::uint32_t key) const;
    [[nodiscard]] std::string_view whole_name(std::size_t number);
    std::uint32_t store(std::string_view text, bool has_stem, std::size_t number);
    void make_room(std::size_t names);

    std::once_flag has_stem_;
    std::string stem_;
    bool have_all_stem_ = true;
    mutable std::shared_mutex mutex_;
    /// The text. Block b has the places from 2^b on and does not grow, so no name ever moves.
    std::array<LargeVector<char>, 32> blocks_;
    std::uint64_t free_place_ = 1024;
    LargeVector<std::uint32_t>
        places_;  ///< By number. A name that is asked for moves, with its stem.
    LargeVector<Slot> slots_ = LargeVector<Slot>(2, Slot{});  ///< A power of two.
};

}  // namespace epitome::detail
