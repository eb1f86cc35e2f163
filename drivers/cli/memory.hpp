/// Sizes of memory: as users type them, as a limit, and in the message when it runs out.
#pragma once

#include <cstddef>
#include <new>
#include <string>

namespace epitome::cli {

/// What the program's `operator new` throws.
struct OutOfMemory : std::bad_alloc {
    explicit OutOfMemory(std::size_t asked) : bytes(asked) {}

    std::size_t bytes;
};

/// How much the process held and asked for, and what to do.
[[nodiscard]] std::string out_of_memory_message(std::bad_alloc const& error);

/// Such as 500M, 2G or 1.5GB, in powers of 1,024. Throws InputError.
[[nodiscard]] std::size_t parse_memory(std::string const& text);

/// From now on, an allocation fails that would let the process hold more than this. `reason` is a
/// clause that says why the job cannot do with less.
void limit_memory(std::size_t bytes, int threads, std::string reason);

/// Keeps the C library from giving back the room of each piece of a table, and asking for it anew.
void keep_freed_memory();

}  // namespace epitome::cli
