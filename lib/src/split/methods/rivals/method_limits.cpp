#include "split/methods/rivals/method_limits.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include <fmt/format.h>

#include "epitome/core/error.hpp"

namespace epitome::detail {

void check_limits(std::string_view method, MethodLimits const& limits,
                  std::span<std::size_t const> sizes) {
    auto const refuse = [&](std::string const& limit) {
        throw InputError(
            fmt::format("the method {} {}; refined and hmp have no such limit", method, limit));
    };
    if (auto const rows = std::reduce(sizes.begin(), sizes.end()); rows > limits.max_rows) {
        refuse(fmt::format("takes at most {} rows, and the table has {}", limits.max_rows, rows));
    }
    if (sizes.size() > limits.max_parts) {
        refuse(fmt::format("makes at most {} parts, not {}", limits.max_parts, sizes.size()));
    }
    if (auto const [least, most] = std::ranges::minmax(sizes);
        limits.equal_parts && most > least + 1) {
        refuse(fmt::format("makes only parts of equal size, not of {} and {} rows", most, least));
    }
}

}  // namespace epitome::detail
