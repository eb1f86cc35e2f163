/// A vector for big scratch arrays that are read at random.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <sys/mman.h>

namespace epitome::detail {

/// Asks for huge pages, which spare most page faults and address translations, and leaves new
/// elements of trivial types unset, so that unused room is never touched.
template <class T>
struct LargeAllocator {
    using value_type = T;

    LargeAllocator() = default;
    template <class U>
    LargeAllocator(LargeAllocator<U> const& /*other*/) {}

    [[nodiscard]] T* allocate(std::size_t count) {
        void* const memory = ::operator new(count * sizeof(T), alignment(count));
#ifdef MADV_HUGEPAGE
        if (count * sizeof(T) >= huge_page) {
            madvise(memory, count * sizeof(T), MADV_HUGEPAGE);  // Mere advice: it may fail.
        }
#endif
        return static_cast<T*>(memory);
    }

    void deallocate(T* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }

    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }

    bool operator==(LargeAllocator const&) const = default;

private:
    static constexpr std::size_t huge_page = 2 << 20;
    static constexpr std::size_t cache_line = 64;

    static std::align_val_t alignment(std::size_t count) {
        return std::align_val_t{count * sizeof(T) >= huge_page ? huge_page : cache_line};
    }
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace epitome::detail
