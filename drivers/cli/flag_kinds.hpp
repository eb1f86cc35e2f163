/// Kinds of option that all commands read in the same way.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "epitome/core/detail/text.hpp"
#include "epitome/core/error.hpp"

namespace epitome::cli {

/// An option whose one word goes to `take`, which may throw InputError.
inline CLI::Option* add_word(CLI::App& command, std::string const& flag, std::string const& type,
                             std::string const& help,
                             std::function<void(std::string const&)> const& take) {
    return command.add_option_function<std::string>(flag, take, help)->type_name(type);
}

/// A decimal number. CLI11 itself would read 010 as eight, and -1 as a huge unsigned number.
template <class Count>
CLI::Option* add_count(CLI::App& command, std::string const& flag, std::string const& help,
                       Count& count, std::int64_t least,
                       std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
    return add_word(command, flag, "N", help, [=, &count](std::string const& word) {
        auto const value = detail::parse_integer(word);
        if (!value || *value < least || *value > most) {
            throw InputError(fmt::format("{} takes a whole number from {} to {}, not {}", flag,
                                         least, most, detail::excerpt(word)));
        }
        count = static_cast<std::uint64_t>(*value);
    });
}

/// Takes one word each time that it is given, so that it cannot swallow an input's name.
inline CLI::Option* as_list(CLI::Option* option, std::string const& item) {
    return option->delimiter(',')->allow_extra_args(false)->type_name(item + ",...");
}

}  // namespace epitome::cli
