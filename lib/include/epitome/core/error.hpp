/// The two kinds of failure that callers handle. A broken invariant is an assertion instead.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace epitome {

/// Where in the user's input a fault lies. An empty file or a line of 0 means unknown.
struct Location {
    std::string file;
    std::size_t line = 0;  ///< Counted from 1.
};

/// The caller's data or options are wrong. `what()` reads "file:line: cause and cure".
class InputError : public std::runtime_error {
public:
    explicit InputError(std::string const& message);
    InputError(Location location, std::string const& message);

    [[nodiscard]] Location const& location() const noexcept { return location_; }

private:
    Location location_;
};

/// The machine failed us: a full disk, a lost rank.
class EnvironmentError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace epitome
