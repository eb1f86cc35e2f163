/// The values that go to users' Python functions and commands, and those that come back.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "epitome/core/matrix.hpp"

namespace epitome::experiments {

/// An array or a plain value. The default is Python's None.
struct Argument {
    std::string json = "null";  ///< A plain value as Python gets it.
    std::string text = {};      ///< The same as a command gets it.

    std::string dtype = {};  ///< NumPy's name for an array's items; empty for a plain value.
    std::vector<std::size_t> shape = {};
    std::string bytes = {};

    [[nodiscard]] bool is_array() const { return !dtype.empty(); }
};

/// Integers of any width become 64-bit ones, on which users' arithmetic does not overflow.
template <class T>
[[nodiscard]] Argument array_argument(std::span<T const> values, std::vector<std::size_t> shape) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, std::int64_t>) {
        std::vector<std::int64_t> const wide(values.begin(), values.end());
        return array_argument<std::int64_t>(wide, std::move(shape));
    } else {
        return {.dtype = (std::is_integral_v<T> ? "<i" : "<f") + std::to_string(sizeof(T)),
                .shape = std::move(shape),
                .bytes = {reinterpret_cast<char const*>(values.data()), values.size_bytes()}};
    }
}

/// None if there are no values.
template <class T>
[[nodiscard]] Argument vector_argument(std::vector<T> const& values) {
    return values.empty() ? Argument() : array_argument<T>(values, {values.size()});
}

/// None if it has no rows.
template <class T>
[[nodiscard]] Argument matrix_argument(Matrix<T> const& matrix) {
    return matrix.rows() == 0 ? Argument()
                              : array_argument(matrix.values(), {matrix.rows(), matrix.columns()});
}

/// A row for each pair of whole numbers.
template <class Pairs>
[[nodiscard]] Argument pairs_argument(Pairs const& pairs) {
    std::vector<std::int64_t> ends;
    for (auto const& [first, second] : pairs) {
        ends.insert(ends.end(), {first, second});
    }
    return array_argument<std::int64_t>(ends, {pairs.size(), 2});
}

struct NamedArgument {
    std::string name;
    Argument value;
};

[[nodiscard]] Argument text_argument(std::string const& text);
[[nodiscard]] Argument integer_argument(std::int64_t number);

/// In quotes, with JSON's escapes.
[[nodiscard]] std::string json_text(std::string_view text);

/// The bytes of a .npy file that holds the array.
[[nodiscard]] std::string npy_file_of(Argument const& array);

/// An array that users' code returned, whatever its type was.
struct Numbers {
    std::vector<std::size_t> shape;
    std::vector<double> values;
};

/// Throws InputError, which begins with `giver`, unless they are all whole and fit.
[[nodiscard]] std::vector<std::int32_t> whole_numbers(Numbers const& numbers,
                                                      std::string_view giver);

/// One call of a user's Python function or command.
struct Call {
    std::vector<NamedArgument> positional = {};
    std::vector<NamedArgument> keywords = {};
    std::uint64_t seed = 0;   ///< For Python's global generators.
    bool passes_seed = true;  ///< Whether the seed also follows the positional arguments.
};

struct Reply {
    std::vector<Numbers> arrays;  ///< Only a generator returns more than one.
    double seconds = 0;
    double peak_mb = 0;
};

}  // namespace epitome::experiments
