#include "table/categories.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "core/key_index.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "table/text_index.hpp"

namespace epitome {
namespace {

void rank_numbers(std::span<double const> numbers, Categories& result) {
    auto [distinct, ranks] = detail::rank_values(numbers);
    for (double const value : std::span(distinct).subspan(result.names.size())) {
        result.names.push_back(fmt::format("{}", value));
    }
    result.codes = std::move(ranks);
}

void rank_text(Column const& column, Categories& result) {
    std::vector<std::int32_t> rank(column.levels.size(), Column::missing_code);
    std::vector<std::int32_t> used;
    for (auto const code : column.codes) {
        if (code != Column::missing_code && std::exchange(rank[code], 0) != 0) {
            used.push_back(code);
        }
    }
    std::ranges::sort(used, {}, [&](auto code) -> auto const& { return column.levels[code]; });
    for (auto const code : used) {
        rank[code] = static_cast<std::int32_t>(result.names.size());
        result.names.push_back(column.levels[code]);
    }
    result.codes.resize(column.codes.size());
    std::ranges::transform(column.codes, result.codes.begin(), [&](auto code) {
        return code == Column::missing_code ? 0 : rank[code];
    });
}

template <class Predicate>
std::vector<std::size_t> columns_whose_name(Table const& table, Predicate fits) {
    std::vector<std::size_t> found;
    for (std::size_t j = 0; j < table.size(); ++j) {
        if (fits(table[j].name)) {
            found.push_back(j);
        }
    }
    return found;
}

/// A heading may be wrapped over lines, which nobody can type.
std::string without_blanks(std::string_view name) {
    std::string kept(name);
    std::erase_if(kept, [](char letter) {
        return std::string_view(" \t\r\n").find(letter) != std::string_view::npos;
    });
    return kept;
}

/// Lists are typed with commas, which also cut a name such as "Age, years" into pieces.
std::vector<std::string> with_pieces_rejoined(Table const& table,
                                              std::span<std::string const> words) {
    constexpr std::size_t most_pieces = 10;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < words.size(); ++i) {
        names.push_back(words[i]);
        auto const position = parse_integer(words[i]);
        if ((position && *position <= std::ssize(table)) ||
            !columns_called(table, words[i]).empty()) {
            continue;
        }
        auto joined = words[i];
        for (std::size_t last = i + 1; last < std::min(words.size(), i + most_pieces); ++last) {
            joined += "," + words[last];
            if (!columns_called(table, joined).empty()) {
                names.back() = joined;
                i = last;
                break;
            }
        }
    }
    return names;
}

}  // namespace

Categories categories_of(Column const& column) {
    Categories result;
    result.has_missing =
        std::ranges::count(column.codes, Column::missing_code) > 0 ||
        (column.codes.empty() &&
         std::ranges::any_of(column.numbers, [](double value) { return std::isnan(value); }));
    result.names.resize(result.has_missing ? 1 : 0);

    if (column.codes.empty()) {
        rank_numbers(column.numbers, result);
    } else {
        rank_text(column, result);
    }
    result.counts.resize(result.names.size());
    for (auto const code : result.codes) {
        ++result.counts[code];
    }
    return result;
}

std::vector<std::int32_t> codes_with_free_blanks(Categories const& categories) {
    auto codes = categories.codes;
    if (categories.has_missing) {
        auto unused = static_cast<std::int32_t>(categories.counts.size());
        for (auto code = std::ranges::find(codes, 0) + 1; code != codes.end(); ++code) {
            *code = *code == 0 ? unused++ : *code;
        }
    }
    return codes;
}

CellError unfit_id(std::size_t row, std::string_view column, std::string_view id) {
    return {row,
            fmt::format("column {}: the ID {}. Each row needs its own; for rows that belong "
                        "together, give ",
                        excerpt(column),
                        id.empty() ? "is missing" : excerpt(id) + " is also an earlier row's") +
                mention("group")};
}

std::string respelling_warning(std::string_view column, std::string_view one,
                               std::string_view other) {
    return fmt::format("column {} has both {} and {}, which count as different", excerpt(column),
                       excerpt(one), excerpt(other));
}

std::optional<std::string> letter_case_warning(std::string_view column,
                                               std::span<std::string const> levels) {
    TextIndex plain_forms;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        std::string_view level = levels[i];
        level.remove_suffix(level.size() > 1 && level.ends_with('.') ? 1 : 0);
        if (std::size_t const first = plain_forms.number_of(lower_case(level)); first < i) {
            return respelling_warning(column, levels[first], levels[i]);
        }
    }
    return std::nullopt;
}

std::vector<std::size_t> columns_called(Table const& table, std::string_view name) {
    auto found = columns_whose_name(table, [&](auto const& other) { return other == name; });
    if (found.empty()) {
        found = columns_whose_name(
            table, [&](auto const& other) { return same_name(other, trimmed(name)); });
    }
    if (found.empty()) {
        auto const plain = without_blanks(name);
        found = columns_whose_name(
            table, [&](auto const& other) { return same_name(without_blanks(other), plain); });
    }
    return found;
}

std::vector<std::size_t> find_columns(Table const& table, std::string_view name) {
    if (auto found = columns_called(table, name); !found.empty()) {
        return found;
    }
    name = trimmed(name);
    if (auto const position = parse_integer(name);
        position && *position >= 1 && *position <= std::ssize(table)) {
        return {static_cast<std::size_t>(*position - 1)};
    }
    throw InputError(unknown_name_message("column", name, names_of(table)));
}

std::vector<std::size_t> find_listed_columns(Table const& table,
                                             std::span<std::string const> names) {
    std::vector<std::size_t> columns;
    for (auto const& name : with_pieces_rejoined(table, names)) {
        auto const found = find_columns(table, name);
        columns.insert(columns.end(), found.begin(), found.end());
    }
    return columns;
}

std::size_t find_column(Table const& table, std::string_view name) {
    auto const found = find_columns(table, name);
    if (found.size() > 1) {
        throw InputError(fmt::format("columns {} and {} are both called {}; give the position",
                                     found[0] + 1, found[1] + 1, excerpt(name)));
    }
    return found.front();
}

}  // namespace epitome
