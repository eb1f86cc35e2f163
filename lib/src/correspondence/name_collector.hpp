#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/large_vector.hpp"
#include "epitome/jobs/element_names.hpp"

namespace epitome::detail {

/// Numbers names as they come, and finally in the order of `ElementNames`. Several threads may add
/// names at once, and only the first numbers depend on their timing.
///
/// A flat hash table whose slots point to records, each with a name's number and bytes. With a
/// million names a look-up is two cache misses, which those of a batch wait for together.
class NameCollector {
public:
    Element add(std::string_view name);
    /// The same for about a thousand names, whose numbers go to `numbers`.
    void add(std::span<std::string_view const> names, std::span<Element> numbers);

    /// The name stays where it is for as long as the collector lives.
    [[nodiscard]] std::string_view name_of(Element number) const;
    [[nodiscard]] std::size_t size() const { return record_of_.size(); }

    /// Frees the table. No name may be added afterwards.
    void stop_adding() { slots_ = LargeVector<Slot>(); }

    /// The names, and the final number for each that `add` returned. Unless `is_used` is empty, the
    /// names for which it has 0 are left out.
    [[nodiscard]] std::pair<ElementNames, std::vector<Element>> sorted(
        std::span<std::uint8_t const> is_used = {}) const;

private:
    struct Slot {
        std::uint32_t hash;
        std::uint32_t record;  ///< 0 in a free slot.
    };
    /// A name's bytes follow its head, and fill the room of as many more as they need.
    struct Head {
        Element number;
        std::uint32_t size;

        [[nodiscard]] std::string_view name() const {
            return {reinterpret_cast<char const*>(this + 1), size};
        }
    };

    [[nodiscard]] Head const& head_at(std::uint32_t record) const {
        auto const block = std::bit_width(record | 1) - 1;
        return blocks_[block][record - (std::uint32_t{1} << block)];
    }
    [[nodiscard]] std::size_t slot_of(std::string_view name, std::uint32_t hash) const;
    void find(std::span<std::string_view const> names, std::span<std::uint32_t const> hashes,
              std::span<Element> numbers) const;
    Element insert(std::string_view name, std::uint32_t hash);
    void make_room(std::size_t names);

    mutable std::shared_mutex mutex_;
    /// Block b holds the records from 2^b up to 2^(b + 1), so that none ever moves.
    std::array<LargeVector<Head>, 32> blocks_;
    std::size_t next_record_ = 256;
    std::vector<std::uint32_t> record_of_;  ///< By number.
    /// A power of two, at most half in use.
    LargeVector<Slot> slots_ = LargeVector<Slot>(1, Slot{});
};

}  // namespace epitome::detail
