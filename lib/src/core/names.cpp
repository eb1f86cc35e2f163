#include "core/names.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "epitome/core/error.hpp"
#include "epitome/core/matrix.hpp"

namespace epitome {
namespace {

constexpr std::size_t longest_name_compared = 100;
constexpr std::size_t most_names_listed = 30;

char fold(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return static_cast<char>(letter - 'A' + 'a');
    }
    return letter == '_' ? '-' : letter;
}

/// The fewest insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    a = a.substr(0, longest_name_compared);
    b = b.substr(0, longest_name_compared);
    auto const same = [&](std::size_t i, std::size_t j) {
        return fold(a[i - 1]) == fold(b[j - 1]);
    };
    Matrix<std::size_t> edits(a.size() + 1, b.size() + 1);
    std::iota(edits.row(0).begin(), edits.row(0).end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        edits(i, 0) = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            edits(i, j) = std::min({edits(i - 1, j - 1) + (same(i, j) ? 0 : 1), edits(i - 1, j) + 1,
                                    edits(i, j - 1) + 1});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                edits(i, j) = std::min(edits(i, j), edits(i - 2, j - 2) + 1);
            }
        }
    }
    return edits(a.size(), b.size());
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, fold, fold);
}

std::string unknown_name_message(std::string_view kind, std::string_view name,
                                 std::span<std::string const> known) {
    auto message = fmt::format("unknown {} '{}'", kind, name);
    if (known.empty()) {
        return message;
    }
    auto const distance = [&](std::string const& other) { return edit_distance(name, other); };
    auto const& nearest = *std::ranges::min_element(known, {}, distance);
    bool const is_close = distance(nearest) <= std::max<std::size_t>(2, nearest.size() / 2);
    message += is_close ? fmt::format("; did you mean '{}'?", nearest) : ".";
    auto const listed = known.first(std::min(known.size(), most_names_listed));
    return fmt::format("{} Choose from: {}{}", message, fmt::join(listed, ", "),
                       listed.size() < known.size() ? ", ..." : "");
}

std::size_t index_of_name(std::string_view kind, std::string_view name,
                          std::span<std::string const> known) {
    auto found = std::ranges::find(known, name);
    if (found == known.end()) {
        found =
            std::ranges::find_if(known, [&](auto const& other) { return same_name(name, other); });
    }
    if (found == known.end()) {
        throw InputError(unknown_name_message(kind, name, known));
    }
    return static_cast<std::size_t>(found - known.begin());
}

}  // namespace epitome
