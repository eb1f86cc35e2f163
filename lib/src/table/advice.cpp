#include "epitome/split/detail/advice.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "epitome/core/error.hpp"

namespace epitome::detail {

std::vector<double> shares_for_extension(LabelsView earlier, std::vector<double> asked) {
    auto const last = earlier.empty() ? unassigned : std::ranges::max(earlier);
    if (last >= (asked.empty() ? std::ssize(earlier) : std::ssize(asked))) {
        throw InputError(fmt::format("there is no part {}: parts count from 0", last));
    }
    if (!asked.empty()) {
        return asked;
    }
    std::vector<double> sizes(std::max(last + 1, 2));
    for (auto const part : earlier) {
        if (part >= 0) {
            ++sizes[part];
        }
    }
    if (auto const empty = std::ranges::find(sizes, 0); empty != sizes.end()) {
        throw InputError(
            fmt::format("part {} has no rows, so its share is unknown. Count the "
                        "parts from 0, or give --parts or --folds",
                        empty - sizes.begin()));
    }
    return sizes;
}

std::string copies_warning(std::size_t crossing, std::size_t rows) {
    return fmt::format(
        "{} rows ({:.1f}%) have a duplicate in another part, so a model would be tested on rows "
        "that it has seen. To prevent that, split with --keep-duplicates-together",
        crossing, 100.0 * static_cast<double>(crossing) / static_cast<double>(rows));
}

}  // namespace epitome::detail
