#include "epitome/core/error.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/ensure.hpp"

namespace epitome {

InputError::InputError(std::string const& message) : InputError(Message(message)) {}

InputError::InputError(Location location, std::string const& message)
    : InputError(Message(std::move(location), message)) {}

void detail::invariant_broken(char const* invariant, std::source_location where) {
    throw std::logic_error(fmt::format("internal error, please report it: expected that {} ({})",
                                       invariant, where.function_name()));
}

}  // namespace epitome
