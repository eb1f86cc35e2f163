/// A config as a plain tree in which every value knows its line.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/core/error.hpp"

namespace epitome::config {

/// The getters throw InputError, with the line, if the value is of another kind.
struct Node {
    enum class Kind { nothing, scalar, list, map };

    Kind kind = Kind::nothing;
    Location location;
    std::string key;  ///< Its name in the map that holds it, or that holds its list.
    std::string scalar;
    std::vector<Node> children;
    bool is_aliased = false;  ///< For a top-level entry: an alias refers to it.
    bool is_quoted = false;   ///< For a scalar: it is text, even if it looks like a number.

    /// The entry of a map, or null. Keys match by `same_name`.
    [[nodiscard]] Node const* find(std::string_view name) const;
    [[nodiscard]] Node* find(std::string_view name);
    [[nodiscard]] Node const& at(std::string_view name) const;

    /// Requires a map with no key but these.
    void check_keys(std::span<std::string const> known) const;

    /// The items of a list. Any other value stands for a list of itself.
    [[nodiscard]] std::span<Node const> items() const;

    [[nodiscard]] std::string const& text() const;
    /// The one of `choices` that the text names.
    [[nodiscard]] std::string const& choice(std::string_view kind_of_name,
                                            std::span<std::string const> choices) const;
    /// Finite and decimal: 010 is ten, and 1e6 and 1_000_000 are a million.
    [[nodiscard]] double number() const;
    /// As `number`, but whole and not negative.
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] bool flag() const;

    [[noreturn]] void reject(std::string const& message) const;
};

/// By `same_name`.
[[nodiscard]] bool is_among(std::string_view name, std::span<std::string const> names);

inline constexpr std::size_t max_range_values = 100'000;

/// The numbers of `{from: a, to: b}`, with an optional `step` to add (default 1) or `factor` to
/// multiply by. Both ends count. Values are rounded to 15 digits, so that
/// steps of 0.1 give the 0.3 that a user would type.
[[nodiscard]] std::vector<double> expand_range(Node const& range);

}  // namespace epitome::config
