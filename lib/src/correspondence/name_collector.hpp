#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/large_vector.hpp"
#include "epitome/jobs/element_names.hpp"

namespace epitome::detail {

/// Numbers names as they come, and finally in the order of `ElementNames`.
///
/// A flat hash table whose slots point to records, each with a name's number and bytes. With a
/// million names a look-up is two cache misses, which those of a batch wait for together.
class NameCollector {
public:
    static constexpr std::size_t batch_size = 128;

    Element add(std::string_view name);
    /// The same for at most `batch_size` names, whose numbers go to `numbers`.
    void add(std::span<std::string_view const> names, std::span<Element> numbers);

    /// The names, and the final number for each that `add` returned.
    [[nodiscard]] std::pair<ElementNames, std::vector<Element>> sorted() const;

private:
    struct Slot {
        std::uint32_t hash;
        std::uint32_t record;  ///< Its place in `records_`, or 0 in a free slot.
    };

    /// A name's bytes follow its head, and fill the room of as many more as they need.
    struct Head {
        Element number;
        std::uint32_t size;
    };

    [[nodiscard]] std::string_view name_at(std::size_t record) const {
        return {reinterpret_cast<char const*>(records_.data() + record + 1), records_[record].size};
    }
    Element number_of(std::string_view name, std::uint32_t hash);
    std::uint32_t add_record(std::string_view name);
    void make_room(std::size_t names);

    std::size_t count_ = 0;
    LargeVector<Head> records_ = LargeVector<Head>(1, Head{});
    LargeVector<Slot> slots_;  ///< A power of two, at most half in use.
};

}  // namespace epitome::detail
