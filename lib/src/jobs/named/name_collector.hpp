#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "epitome/jobs/element_names.hpp"

namespace epitome::detail {

/// Numbers names as they come, and finally in the order of `ElementNames`.
///
/// A flat hash table: with a million names, the cache misses of std::unordered_map's nodes take
/// longer than reading the files and solving together.
class NameCollector {
public:
    Element add(std::string_view name);

    /// The names, and the final number for each that `add` returned.
    [[nodiscard]] std::pair<ElementNames, std::vector<Element>> sorted() const;

private:
    struct Slot {
        std::uint32_t hash = 0;
        Element number = unmatched;
    };

    [[nodiscard]] std::string_view name_of(Element number) const;
    /// The slot that holds `name`, or the free one where it belongs.
    [[nodiscard]] std::size_t slot_of(std::string_view name, std::uint32_t hash) const;
    void grow();

    std::string text_;
    std::vector<std::size_t> starts_ = {0};
    std::vector<Slot> slots_ = std::vector<Slot>(16);  ///< A power of two, at most half in use.
};

}  // namespace epitome::detail
