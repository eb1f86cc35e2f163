/// Looks up what users type in tables of methods, distances, measures and keys.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace epitome {

/// Equality that ignores ASCII case and takes '-' and '_' for the same letter.
[[nodiscard]] bool same_name(std::string_view a, std::string_view b);

/// "unknown method 'hpm'; did you mean 'hmp'? Choose from: ...", for `kind` "method".
[[nodiscard]] std::string unknown_name_message(std::string_view kind, std::string_view name,
                                               std::span<std::string const> known);

/// The index of `name` in `known`, by `same_name`. Throws InputError with the message above.
[[nodiscard]] std::size_t index_of_name(std::string_view kind, std::string_view name,
                                        std::span<std::string const> known);

/// The `name` member of each entry.
template <class Table>
[[nodiscard]] std::vector<std::string> names_of(Table const& table) {
    std::vector<std::string> names;
    names.reserve(std::size(table));
    for (auto const& entry : table) {
        names.emplace_back(entry.name);
    }
    return names;
}

/// The entry called `name`. Throws InputError if there is none.
template <class Table>
[[nodiscard]] auto const& find_by_name(Table const& table, std::string_view kind,
                                       std::string_view name) {
    for (auto const& entry : table) {
        if (entry.name == name) {
            return entry;
        }
    }
    return table[index_of_name(kind, name, names_of(table))];
}

}  // namespace epitome
