#pragma once

#include <cstddef>

namespace epitome {

/// Asks for huge pages under a large block that is yet to be written. With small pages, the first
/// touch of memory takes longer than most passes over it.
void advise_huge_pages(void const* block, std::size_t bytes);

/// `reserve` for a vector or a string that may be large.
template <class Container>
void reserve_large(Container& container, std::size_t count) {
    container.reserve(count);
    advise_huge_pages(container.data(), count * sizeof(*container.data()));
}

}  // namespace epitome
