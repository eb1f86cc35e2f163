/// The keys that a workload declares, and their values at one point of a sweep.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/core/error.hpp"
#include "io/files.hpp"

namespace epitome::experiments {

/// Where a key stands in a config, and what it bears on.
enum class Scope {
    data,      ///< Under `instances`. Each combination of these keys is one data set to load.
    instance,  ///< Under `instances`.
    method,    ///< In an entry of `methods`, or at the top level for all methods that take it.
    run,       ///< At the top level, and never an axis.
};

/// What one value of a key is. A list of such values, or a range of numbers, is an axis.
enum class Type {
    integer,
    real,
    flag,
    text,
    numbers,  ///< `[80, 20]` is one value, and `[[80, 20], [50, 50]]` an axis.
    names,    ///< `[a, b]` is one value, and `[[a], [a, b]]` an axis.
    paths,    ///< `[a, b]` is an axis, and `[[a, b]]` one value of two paths.
    /// An option of users' code. Its `words` are the option's name and its value in JSON.
    any,
};

struct Key {
    std::string name;
    Scope scope;
    Type type;
    /// The default, in YAML; empty for none. A value equal to it is no part of a task's identity,
    /// so a release may add keys but must not change their defaults.
    std::string fallback = {};
    double least = 0;  ///< Bounds on numbers.
    double most = std::numeric_limits<double>::max();
    std::vector<std::string> choices = {};  ///< The only texts or names allowed, if not empty.
    std::vector<std::string> methods = {};  ///< The only methods that take it, if not empty.
    bool takes_names =
        false;  ///< Its numbers may have names, as the command's may. A run drops them.
    /// It says which figures there are and bears on none of them, so it is no part of an identity.
    bool only_selects_figures = false;
};

using Keys = std::vector<Key>;

struct Value {
    std::string text;  ///< The same for all spellings of the value: "1000", "true", "80,20".
    std::vector<double> numbers;
    std::vector<std::string> words;
    Location location;
};

/// One value, or none, for each key. A view into the plan of an experiment.
///
/// The getters throw InputError for a key with neither a value nor a default, so a workload
/// requires a key by reading it in `Workload::check`.
class Settings {
public:
    /// `values` has an entry for each key. `location` is that of the config's entry, and its file
    /// is the one that paths are relative to.
    Settings(std::span<Key const> keys, std::vector<Value const*> values, Location const& location);

    /// Whether the key has a value, be it the default. A key has none for a method that does not
    /// take it.
    [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }

    [[nodiscard]] std::int64_t integer(std::string_view key) const;
    [[nodiscard]] double real(std::string_view key) const;
    [[nodiscard]] bool flag(std::string_view key) const;
    /// For a key with choices, spelt as there.
    [[nodiscard]] std::string const& text(std::string_view key) const;
    [[nodiscard]] std::vector<double> const& numbers(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> const& names(std::string_view key) const;
    /// Whether a key of type names has this among them.
    [[nodiscard]] bool lists(std::string_view key, std::string_view name) const;
    /// Resolved against the config's folder. In the other keys, "{files}" stands for the value of
    /// `files`, and "{stem}" for its last name without the extension.
    [[nodiscard]] std::vector<io::Path> paths(std::string_view key) const;

    /// Throws InputError at the line of the key's value, or else of the entry.
    [[noreturn]] void reject(std::string_view key, std::string const& message) const;

    [[nodiscard]] Value const* find(std::string_view key) const;
    [[nodiscard]] std::span<Key const> keys() const { return keys_; }
    [[nodiscard]] std::span<Value const* const> values() const { return values_; }
    [[nodiscard]] Location const& location() const { return *location_; }

private:
    [[nodiscard]] Value const& required(std::string_view key) const;
    [[nodiscard]] std::string with_files_filled_in(std::string_view key, std::string name) const;

    std::span<Key const> keys_;
    std::vector<Value const*> values_;
    Location const* location_;
};

}  // namespace epitome::experiments
