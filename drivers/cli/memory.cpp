#include "memory.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "epitome/core/error.hpp"

namespace epitome::cli {
namespace {

std::string reason_for_limit;

std::string size_in_words(std::size_t bytes) {
    double const megabytes = static_cast<double>(bytes) / (1 << 20);
    return megabytes < 1000 ? fmt::format("{:.0f} MB", std::ceil(megabytes))
                            : fmt::format("{:.1f} GB", megabytes / 1024);
}

}  // namespace

std::string out_of_memory_message(std::bad_alloc const& error) {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::size_t const held = usage.ru_maxrss * std::size_t{1024};
    auto const* const known = dynamic_cast<OutOfMemory const*>(&error);
    return fmt::format(
        "out of memory: the job held {} and needed {}more. {}", size_in_words(held),
        known != nullptr ? "at least " + size_in_words(known->bytes) + " " : "",
        reason_for_limit.empty()
            ? "Give it more, as with SLURM's --mem, or use fewer columns, inputs or threads. A "
              "split by holdout, fair or random can do with less, as epitome split --memory SIZE"
            : fmt::format("This split cannot go through scratch files, as {}. Raise --memory",
                          reason_for_limit));
}

std::size_t parse_memory(std::string const& text) {
    auto const lowered = lower_case(text);
    auto const start = std::min(lowered.find_first_of("kmgt"), lowered.size());
    auto const number = parse_number(trimmed(std::string_view(lowered).substr(0, start)));
    auto const rest = lowered.substr(std::min(start + 1, lowered.size()));
    if (start == lowered.size() || !(number > 0.0 && number < 1e7) ||
        !(rest.empty() || rest == "b" || rest == "ib")) {
        throw InputError(fmt::format(
            "--memory takes a size with a unit, such as 500M or 2G, not {}", excerpt(text)));
    }
    auto const power = static_cast<int>(std::string_view("kmgt").find(lowered[start])) + 1;
    return static_cast<std::size_t>(std::ceil(std::ldexp(*number, 10 * power)));
}

// These are the greatest values that glibc comes to by itself.
void keep_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void limit_memory(std::size_t bytes, int threads, std::string reason) {
    reason_for_limit = std::move(reason);
    // The kernel limits what is reserved, which for MPI's buffers and for stacks is mostly unused.
    constexpr std::size_t stack_bytes = 9 << 20;
    std::size_t resident = 0;
    std::size_t reserved = 0;
    std::size_t other = 0;
    std::ifstream("/proc/self/statm") >> other >> resident >> other >> other >> other >> reserved;
    std::size_t const unused = (reserved - std::min(reserved, resident)) * sysconf(_SC_PAGESIZE);
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes + unused + (threads - 1) * stack_bytes);
    setrlimit(RLIMIT_DATA, &limit);
}

}  // namespace epitome::cli
