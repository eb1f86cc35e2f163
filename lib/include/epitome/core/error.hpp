/// The two kinds of failure that callers handle. A broken invariant is an assertion instead.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <utility>

#include "epitome/core/message.hpp"

namespace epitome {

/// The caller's data or options are wrong. `what()` reads "file:line: cause and cure", with options
/// spelt as flags.
class InputError : public std::runtime_error {
public:
    explicit InputError(std::string const& message);
    InputError(Location location, std::string const& message);

    // These are templates so that plain text, which converts to both, picks the two above.
    template <std::same_as<Message> M>
    explicit InputError(M message)
        : std::runtime_error(message.worded()), message_(std::move(message)) {}
    template <std::same_as<Message> M>
    InputError(Location location, M const& message)
        : InputError(Message(std::move(location), message)) {}

    [[nodiscard]] Location const& location() const noexcept { return message_.location(); }
    [[nodiscard]] Message const& message() const noexcept { return message_; }

private:
    Message message_;
};

/// The machine failed us: a full disk, a lost rank.
class EnvironmentError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace epitome
