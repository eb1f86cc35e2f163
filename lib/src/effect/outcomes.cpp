#include "effect/outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "table/categories.hpp"

namespace epitome::detail {
namespace {

bool is_any_of(std::string const& word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto other) { return same_name(word, other); });
}

/// 1 or 0 for each of the column's values, and NaN for the missing cells.
std::vector<double> values_of_levels(NamedTable const& table, Column const& column,
                                     Categories const& levels, std::string const& event) {
    std::vector<double> values(levels.names.size(), std::numeric_limits<double>::quiet_NaN());
    std::string other;
    for (std::size_t code = levels.has_missing ? 1 : 0; code < values.size(); ++code) {
        auto const& level = levels.names[code];
        bool const is_yes = event.empty() ? is_any_of(level, {"yes", "y", "true", "t", "1"})
                                          : same_name(level, event);
        bool const is_no = event.empty() ? is_any_of(level, {"no", "n", "false", "f", "0"})
                                         : other.empty() || same_name(level, other);
        if (!is_yes && !is_no) {
            std::size_t const row = std::ranges::find(levels.codes, code) - levels.codes.begin();
            auto const cure =
                event.empty()
                    ? "is neither a number nor yes or no. If the outcome has two values, name the "
                      "one to count with " +
                          mention("event")
                    : Message(fmt::format("is neither {} nor {}", excerpt(event), excerpt(other)));
            throw located(table, CellError(row, fmt::format("column {}: {} ", excerpt(column.name),
                                                            excerpt(level)) +
                                                    cure));
        }
        other = is_yes ? other : level;
        values[code] = is_yes ? 1 : 0;
    }
    return values;
}

}  // namespace

std::vector<double> outcomes_in(NamedTable const& table, std::string const& name,
                                std::string const& event) {
    auto const column = column_of(table, name);
    if (column.fault && event.empty()) {
        throw located(table, *column.fault);
    }
    if (column.kind == Column::Kind::date) {
        throw InputError({table.name}, fmt::format("the outcome {} holds dates or times. Give a "
                                                   "number, such as the days since the start",
                                                   excerpt(column.name)));
    }
    if (column.kind == Column::Kind::number && event.empty()) {
        auto const infinite =
            std::ranges::find_if(column.numbers, [](double x) { return std::isinf(x); });
        if (infinite != column.numbers.end()) {
            throw located(table,
                          CellError(infinite - column.numbers.begin(), "the outcome is infinite"));
        }
        return column.numbers;
    }
    auto const levels = categories_of(column);
    auto const values = values_of_levels(table, column, levels, event);
    std::vector<double> outcomes(levels.codes.size());
    std::ranges::transform(levels.codes, outcomes.begin(), [&](auto code) { return values[code]; });
    return outcomes;
}

}  // namespace epitome::detail
