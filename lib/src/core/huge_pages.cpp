#include "core/huge_pages.hpp"

#include <cstdint>

#include <sys/mman.h>

namespace epitome {

void advise_huge_pages([[maybe_unused]] void const* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = 2 << 20;
    std::size_t const before = -reinterpret_cast<std::uintptr_t>(block) % huge_page;
    if (bytes >= before + huge_page) {
        // Mere advice: it may fail.
        madvise(const_cast<char*>(static_cast<char const*>(block)) + before,
                (bytes - before) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
}

}  // namespace epitome
