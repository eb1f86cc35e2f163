/// A vector for big scratch arrays that are read at random.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <sys/mman.h>

namespace epitome::detail {

/// Aligns to cache lines. Asks for huge pages, which spare most page faults and address
/// translations, and leaves new elements of trivial types unset, so that unused room is never
/// touched.
template <class T>
struct LargeAllocator {
    using value_type = T;

    LargeAllocator() = default;
    template <class U>
    LargeAllocator(LargeAllocator<U> const& /*other*/) {}

    [[nodiscard]] T* allocate(std::size_t count) {
        if (count * sizeof(T) < huge_page) {
            return static_cast<T*>(::operator new(count * sizeof(T), cache_line));
        }
        // Not from the heap, which such strongly aligned blocks would fragment.
        void* const memory = mmap(nullptr, in_whole_pages(count), PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) {
            throw std::bad_alloc();
        }
#ifdef MADV_HUGEPAGE
        madvise(memory, in_whole_pages(count), MADV_HUGEPAGE);  // Mere advice: it may fail.
#endif
        return static_cast<T*>(memory);
    }

    void deallocate(T* memory, std::size_t count) {
        if (count * sizeof(T) < huge_page) {
            ::operator delete(memory, cache_line);
        } else {
            munmap(memory, in_whole_pages(count));
        }
    }

    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }

    bool operator==(LargeAllocator const&) const = default;

private:
    static constexpr std::size_t huge_page = 2 << 20;
    static constexpr std::align_val_t cache_line{64};

    static std::size_t in_whole_pages(std::size_t count) {
        return (count * sizeof(T) + huge_page - 1) / huge_page * huge_page;
    }
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace epitome::detail
