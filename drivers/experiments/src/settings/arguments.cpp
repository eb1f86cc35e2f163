#include "experiments/arguments.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "epitome/core/error.hpp"
#include "io/npy.hpp"

namespace epitome::experiments {

Argument text_argument(std::string const& text) {
    return {json_text(text), text};
}

Argument integer_argument(std::int64_t number) {
    return {fmt::to_string(number), fmt::to_string(number)};
}

std::string json_text(std::string_view text) {
    std::string json = "\"";
    for (char const letter : text) {
        auto const code = static_cast<unsigned char>(letter);
        if (code < ' ' || letter == '"' || letter == '\\') {
            json += fmt::format("\\u{:04x}", code);
        } else {
            json += letter;
        }
    }
    return json + '"';
}

std::string npy_file_of(Argument const& array) {
    return io::npy_header(array.dtype, array.shape) + array.bytes;
}

std::vector<std::int32_t> whole_numbers(Numbers const& numbers, std::string_view giver) {
    std::vector<std::int32_t> whole;
    whole.reserve(numbers.values.size());
    for (double const value : numbers.values) {
        if (value != std::floor(value)) {
            throw InputError(fmt::format("{} returned {}, which is no whole number", giver, value));
        }
        if (std::abs(value) > std::numeric_limits<std::int32_t>::max()) {
            throw InputError(fmt::format("{} returned {}, which is out of range", giver, value));
        }
        whole.push_back(static_cast<std::int32_t>(value));
    }
    return whole;
}

}  // namespace epitome::experiments
