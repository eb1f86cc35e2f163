#pragma once

#include <source_location>

namespace epitome {

namespace detail {
[[noreturn]] void invariant_broken(char const* invariant, std::source_location where);
}  // namespace detail

/// An assertion that release builds keep. Throws std::logic_error.
inline void ensure(bool holds, char const* invariant,
                   std::source_location where = std::source_location::current()) {
    if (!holds) [[unlikely]] {
        detail::invariant_broken(invariant, where);
    }
}

}  // namespace epitome
