/// Makes a failed allocation remember its size, so that the message can say how much was needed.
#include <cstdlib>
#include <new>

#include "memory.hpp"

void* operator new(std::size_t bytes) {
    void* const block = std::malloc(bytes > 0 ? bytes : 1);
    if (block == nullptr) {
        throw epitome::cli::OutOfMemory(bytes);
    }
    return block;
}

// Its blocks go to the deletes below, so it may not be the address sanitizer's own.
void* operator new(std::size_t bytes, std::nothrow_t const& /*tag*/) noexcept {
    return std::malloc(bytes > 0 ? bytes : 1);
}

void operator delete(void* block) noexcept {
    std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept {
    std::free(block);
}
