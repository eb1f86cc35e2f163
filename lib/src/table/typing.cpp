#include "table/typing.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "epitome/split/columns.hpp"
#include "epitome/table/spelling.hpp"
#include "table/categories.hpp"
#include "table/column_builder.hpp"

namespace epitome::detail {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// A column's levels under one convention for numbers or dates.
struct Interpretation {
    std::vector<std::optional<double>> values;  ///< Per level: NaN if missing, none if a word.
    std::size_t value_cells = 0;
    std::size_t value_levels = 0;
    std::size_t word_cells = 0;
    std::size_t word_levels = 0;
    std::string unit;

    void add(std::optional<double> value, std::size_t cells) {
        values.push_back(value);
        if (!value) {
            word_cells += cells;
            ++word_levels;
        } else if (!std::isnan(*value)) {
            value_cells += cells;
            ++value_levels;
        }
    }

    /// Whether the words are slips among values, rather than categories like "3+" beside 1 and 2.
    [[nodiscard]] bool words_are_strays() const {
        bool const are_rare = word_cells <= std::max<std::size_t>(2, value_cells / 100);
        bool const values_are_measurements = value_levels > 30;
        return (are_rare && value_cells > word_cells) ||
               (values_are_measurements && (word_levels <= 5 || 20 * word_cells <= value_cells));
    }
};

using Conventions = std::array<Interpretation, 2>;

/// The unit that most levels carry, which may be none. It takes three levels to establish one, as
/// "1st" beside "2nd" is no quantity.
std::string common_unit(std::span<Readings const> readings) {
    std::map<std::string_view, std::size_t> levels_by_unit;
    for (auto const& reading : readings) {
        if (reading.any()) {
            ++levels_by_unit[reading.unit];
        }
    }
    // The first small letters, if they vary after whole numbers, are codes, as in 1a, 2a, 3a and
    // 3b.
    auto const is_letter = [](auto const& unit) {
        return unit.first.size() == 1 && unit.first[0] >= 'a' && unit.first[0] <= 'e';
    };
    auto const is_whole = [](Readings const& reading) {
        return !reading.first || *reading.first == std::floor(*reading.first);
    };
    if (std::ranges::count_if(levels_by_unit, is_letter) > 1 &&
        std::ranges::all_of(readings, is_whole)) {
        return {};
    }
    auto const commonest =
        std::ranges::max_element(levels_by_unit, {}, [](auto const& unit) { return unit.second; });
    bool const is_established = commonest != levels_by_unit.end() && commonest->second >= 3;
    return std::string(is_established ? commonest->first : "");
}

Readings under_unit(Readings reading, std::string_view cell, std::string const& unit) {
    if (!reading.any() && is_missing_number_mark(cell)) {
        return {no_value, no_value};
    }
    if (reading.unit != unit && !(reading.unit.empty() && reading.first == 0.0)) {
        return {};
    }
    return reading;
}

Conventions interpret(Column const& column, std::span<std::size_t const> counts,
                      Column::Kind kind) {
    std::vector<Readings> readings(column.levels.size());
    std::ranges::transform(column.levels, readings.begin(),
                           kind == Column::Kind::date ? date_readings : number_readings);
    auto const unit = common_unit(readings);
    Conventions conventions;
    conventions[0].unit = conventions[1].unit = unit;
    for (std::size_t level = 0; level < readings.size(); ++level) {
        auto const reading = under_unit(std::move(readings[level]), column.levels[level], unit);
        conventions[0].add(reading.first, counts[level]);
        conventions[1].add(reading.second, counts[level]);
    }
    return conventions;
}

std::size_t most_values(Conventions const& conventions) {
    return std::max(conventions[0].value_cells, conventions[1].value_cells);
}

/// A fault at the first cell whose level satisfies `is_faulty`, if there is one.
template <class Predicate>
std::optional<CellError> first_fault(Column const& column, Predicate is_faulty,
                                     Message const& problem) {
    for (std::size_t row = 0; row < column.codes.size(); ++row) {
        if (auto const code = column.codes[row]; code != Column::missing_code && is_faulty(code)) {
            return CellError(row, fmt::format("column {}: {} ", excerpt(column.name),
                                              excerpt(column.levels[code])) +
                                      problem);
        }
    }
    return std::nullopt;
}

/// The fault of a column that both conventions fit with different values, unless `options` choose.
std::optional<CellError> ambiguity(Column const& column, Conventions const& conventions,
                                   Column::Kind kind, CellOptions const& options) {
    auto const differs = [&](std::int32_t level) {
        auto const first = conventions[0].values[level];
        auto const second = conventions[1].values[level];
        return first && second && !std::isnan(*first) && *first != *second;
    };
    if (kind == Column::Kind::date && options.dates == CellOptions::DateOrder::unknown) {
        return first_fault(column, differs,
                           "may have the day or the month first. Say which with " +
                               mention("dates", "day-first") + " or " +
                               mention("dates", "month-first"));
    }
    if (kind == Column::Kind::number && options.decimal == 0) {
        auto const differs_by_comma = [&](std::int32_t level) {
            return differs(level) && column.levels[level].find(',') != std::string::npos;
        };
        return first_fault(column, differs_by_comma,
                           "may have a decimal comma or a thousands comma. Say which with " +
                               mention("decimal", "comma") + " or " + mention("decimal", "point"));
    }
    return std::nullopt;
}

/// The fault of a column with cells that only the convention `other` than the one given can read.
std::optional<CellError> contradiction(Column const& column, Interpretation const& given,
                                       Interpretation const& other, Column::Kind kind) {
    return first_fault(
        column, [&](std::int32_t level) { return !given.values[level] && other.values[level]; },
        "contradicts " + mention(kind == Column::Kind::date ? "dates" : "decimal") +
            ". Correct it");
}

void report_words(Column& column, Interpretation const& reading, Column::Kind kind) {
    std::string_view const noun = kind == Column::Kind::date ? "date" : "number";
    // So many levels may be only a sample of the column's.
    auto const count_of = [&](std::size_t cells) {
        return column.levels.size() + 1 < LevelColumn::most_levels ? std::to_string(cells) : "many";
    };
    if (reading.words_are_strays()) {
        column.fault = first_fault(
            column, [&](std::int32_t level) { return !reading.values[level]; },
            fmt::format("is not a {}, unlike {} other cells. Correct it, or name it with ", noun,
                        count_of(reading.value_cells)) +
                mention("missing"));
    } else if (reading.value_cells > reading.word_cells ||
               reading.value_levels > 4 * reading.word_levels) {
        auto const word = std::ranges::find(reading.values, false,
                                            [](auto const& value) { return value.has_value(); });

        column.warning =
            fmt::format("column {} is read as text, as it mixes {}s with {} cells such as {}",
                        excerpt(column.name), noun, count_of(reading.word_cells),
                        excerpt(column.levels[word - reading.values.begin()]));
        column.cure = ". If those are missing values, name them with " + mention("missing");
    }
}

/// A warning of two levels that spell one value, if there are such.
std::string equal_values_warning(Column const& column, Interpretation const& reading) {
    std::vector<std::pair<double, std::string_view>> levels;
    for (std::size_t level = 0; level < column.levels.size(); ++level) {
        double const value = *reading.values[level];
        if (!std::isnan(value) && !is_long_integer(column.levels[level], value)) {
            levels.emplace_back(value, column.levels[level]);
        }
    }
    std::ranges::sort(levels);
    auto const pair =
        std::ranges::adjacent_find(levels, {}, [](auto level) { return level.first; });
    return pair == levels.end() ? ""
                                : respelling_warning(column.name, pair[0].second, pair[1].second);
}

void convert(Column& column, Interpretation const& reading, Column::Kind kind,
             CellOptions const& options) {
    if (options.keeps_spellings) {
        column.warning = equal_values_warning(column, reading);
    }
    column.kind = kind;
    column.numbers.reserve(column.codes.size());
    bool is_rounded = false;
    for (auto const code : column.codes) {
        double const value = code == Column::missing_code ? no_value : *reading.values[code];
        column.numbers.push_back(value);
        is_rounded = is_rounded ||
                     (code != Column::missing_code && is_long_integer(column.levels[code], value));
    }
    if (!is_rounded && column.warning.empty()) {
        column.codes = std::vector<std::int32_t>();
        column.levels = std::vector<std::string>();
    }
}

Convention read_values(Column& column, CellOptions const& options,
                       std::span<std::size_t const> copies) {
    if (std::ranges::none_of(column.levels, may_be_value)) {
        return {};
    }
    std::vector<std::size_t> counts(column.levels.size());
    for (std::size_t row = 0; row < column.codes.size(); ++row) {
        if (auto const code = column.codes[row]; code != Column::missing_code) {
            counts[code] += copies.empty() ? 1 : copies[row];
        }
    }
    // The likelier kind goes first, and the other is tried only if words remain.
    auto kind =
        date_readings(column.levels.front()).any() ? Column::Kind::date : Column::Kind::number;
    auto conventions = interpret(column, counts, kind);
    if (conventions[0].word_cells > 0 && conventions[1].word_cells > 0) {
        auto const other_kind =
            kind == Column::Kind::date ? Column::Kind::number : Column::Kind::date;
        if (auto other = interpret(column, counts, other_kind);
            most_values(other) > most_values(conventions)) {
            kind = other_kind;
            conventions = std::move(other);
        }
    }
    if (most_values(conventions) == 0) {
        return {};
    }
    bool takes_second = kind == Column::Kind::date
                            ? options.dates == CellOptions::DateOrder::month_first
                            : options.decimal == ',';
    bool const both_fit = conventions[0].value_cells == conventions[1].value_cells;
    bool const is_given = kind == Column::Kind::date
                              ? options.dates != CellOptions::DateOrder::unknown
                              : options.decimal != 0 && !options.decimal_is_guess;
    if (auto const& other = conventions[takes_second ? 0 : 1]; is_given && other.word_cells == 0) {
        column.fault = contradiction(column, conventions[takes_second ? 1 : 0], other, kind);
    } else if (!is_given && !both_fit) {
        takes_second = conventions[1].value_cells > conventions[0].value_cells;
    }
    if (column.fault) {
        return {};
    }
    auto const& reading = conventions[takes_second ? 1 : 0];
    if (reading.word_cells > 0) {
        report_words(column, reading, kind);
        return {};
    }
    if (both_fit) {
        column.fault = ambiguity(column, conventions, kind, options);
    }
    if (column.fault) {
        return {};
    }
    convert(column, reading, kind, options);
    return {kind, takes_second, reading.unit};
}

/// Whether the cell has at least as many digits as letters, as "EUR 39.83" and "42:51" do. A cell
/// in which letters are joined to digits, such as P001 or ORD-17, is an ID and does not count.
bool is_mostly_digits(std::string_view cell) {
    std::size_t digit_count = 0;
    std::size_t letter_count = 0;
    bool follows_letter = false;
    for (char const byte : cell) {
        bool const is_digit = byte >= '0' && byte <= '9';
        bool const is_letter = (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
        digit_count += is_digit ? 1 : 0;
        letter_count += is_letter ? 1 : 0;
        if ((is_digit && follows_letter) || 2 * letter_count > cell.size()) {
            return false;
        }
        follows_letter = is_letter || (follows_letter && (byte == '-' || byte == '_'));
    }
    return digit_count > 0 && digit_count >= letter_count;
}

/// Warns of text that varies as measurements do, and is likely values in an unknown spelling.
void warn_of_unread_values(Column& column, std::size_t rows) {
    auto const& levels = column.levels;
    bool const varies = levels.size() > 20 || (levels.size() >= 4 && levels.size() == rows);
    if (varies && 2 * std::ranges::count_if(levels, is_mostly_digits) > std::ssize(levels)) {
        column.warning = fmt::format(
            "column {} is read as text, though cells such as {} are mostly digits",
            excerpt(column.name), excerpt(*std::ranges::find_if(levels, is_mostly_digits)));
        column.cure =
            ". If they are values, write them as plain numbers or as dates like 2024-01-31; if "
            "not, give the column to " +
            mention("categorical") + " or " + mention("ignore");
    }
}

}  // namespace

std::optional<double> Convention::value_of(std::string_view cell) const {
    auto const reading = under_unit(
        kind == Column::Kind::date ? date_readings(cell) : number_readings(cell), cell, unit);
    return takes_second ? reading.second : reading.first;
}

Convention recognise_values(Column& column, CellOptions const& options,
                            std::span<std::size_t const> copies) {
    auto convention = read_values(column, options, copies);
    if (column.kind == Column::Kind::text && !column.fault && column.warning.empty()) {
        warn_of_unread_values(
            column, copies.empty() ? column.rows() : std::reduce(copies.begin(), copies.end()));
    }
    return convention;
}

void clear_marked_cells(Column& column, CellOptions const& options) {
    if (column.kind == Column::Kind::number) {
        clear_marked_numbers(column.numbers, options);
    }
    for (std::size_t row = 0; row < std::min(column.codes.size(), column.numbers.size()); ++row) {
        if (std::isnan(column.numbers[row])) {
            column.codes[row] = Column::missing_code;
        }
    }
}

}  // namespace epitome::detail
