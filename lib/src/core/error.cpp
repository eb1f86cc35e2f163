#include "epitome/core/error.hpp"

#include <utility>

#include <fmt/format.h>

#include "epitome/core/detail/ensure.hpp"

namespace epitome {
namespace {

std::string prefix(Location const& location) {
    if (location.line == 0) {
        return location.file.empty() ? "" : location.file + ": ";
    }
    return location.file.empty() ? fmt::format("line {}: ", location.line)
                                 : fmt::format("{}:{}: ", location.file, location.line);
}

}  // namespace

InputError::InputError(std::string const& message) : std::runtime_error(message) {}

InputError::InputError(Location location, std::string const& message)
    : std::runtime_error(prefix(location) + message), location_(std::move(location)) {}

void detail::invariant_broken(char const* invariant, std::source_location where) {
    throw std::logic_error(fmt::format("internal error, please report it: expected that {} ({})",
                                       invariant, where.function_name()));
}

}  // namespace epitome
