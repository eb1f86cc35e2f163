#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "core/text.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::size_t longest_date = 50;

/// Removes and returns the leading characters that are in `set`.
[[gnu::always_inline]] inline std::string_view take(std::string_view& text, std::string_view set) {
    // A search through the long sets would take most of the time.
    auto const is_in_set = [set](char c) {
        bool const is_range = set.data() == digits.data() || set.data() == letters.data();
        return is_range ? c >= set.front() && c <= set.back() : std::ranges::count(set, c) > 0;
    };
    std::string_view const run(text.begin(), std::ranges::find_if_not(text, is_in_set));
    text.remove_prefix(run.size());
    return run;
}

bool take_word(std::string_view& text, std::string_view word) {
    bool const is_there = text.starts_with(word);
    text.remove_prefix(is_there ? word.size() : 0);
    return is_there;
}

/// The value of one or two digits; otherwise 99, which no field of a date or time allows.
int small_number(std::string_view field) {
    auto const digit = [](char c) { return c >= '0' && c <= '9' ? c - '0' : 99; };
    return field.size() - 1 > 1
               ? 99
               : std::min(
                     99, digit(field.back()) + (field.size() == 2 ? 10 * digit(field.front()) : 0));
}

/// From 1, for an English name or its first three letters or more; otherwise 0.
int month_named(std::string_view word) {
    constexpr std::array<std::string_view, 12> months = {
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    if (word.size() < 3) {
        return 0;
    }
    auto const* const month =
        std::ranges::find_if(months, [&](std::string_view name) { return name.starts_with(word); });
    return month == months.end() ? 0 : static_cast<int>(month - months.begin()) + 1;
}

bool is_weekday(std::string_view word) {
    constexpr std::array<std::string_view, 7> days = {"monday", "tuesday",  "wednesday", "thursday",
                                                      "friday", "saturday", "sunday"};
    return word.size() >= 3 &&
           std::ranges::any_of(days, [&](std::string_view name) { return name.starts_with(word); });
}

std::optional<double> midnight(std::string_view year_field, int month, std::string_view day) {
    auto const written = parse_integer(year_field);
    if (!written || (year_field.size() != 2 && year_field.size() != 4)) {
        return std::nullopt;
    }
    int year = static_cast<int>(*written);
    if (year_field.size() == 2) {
        year += year < 69 ? 2000 : 1900;  // As POSIX reads %y.
    }
    auto const date = std::chrono::year(year) / month / small_number(day);
    if (!date.ok()) {
        return std::nullopt;
    }
    return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The start of a month written as 2024-02, 02/2024, Feb 2024 or, by spreadsheets, Feb-24.
std::optional<double> month_start(std::string_view a, std::string_view gap, std::string_view b) {
    auto const is_year = [](std::string_view field) {
        return field.size() == 4 && (field.starts_with("19") || field.starts_with("20"));
    };
    if (int const month = month_named(a)) {
        return is_year(b) || gap == "-" ? midnight(b, month, "1") : std::nullopt;
    }
    if (is_year(b)) {
        std::swap(a, b);
    }
    bool const is_month = is_year(a) && b.size() == 2 && (gap == "-" || gap == "/");
    return is_month ? midnight(a, small_number(b), "1") : std::nullopt;
}

Readings day_readings(std::string_view text) {
    if (auto rest = text; is_weekday(take(rest, letters))) {
        take(rest, "., ");
        text = rest;
    }
    std::array<std::string_view, 3> fields;
    std::array<std::string_view, 3> gaps;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        fields[i] = take(text, digits);
        if (fields[i].empty()) {
            fields[i] = take(text, letters);
        }
        gaps[i] = take(text, "-/., ");
    }
    if (!text.empty() && text != "t") {
        return {};
    }
    auto const [a, b, c] = fields;
    auto const either_way = [](std::optional<double> value) { return Readings{value, value}; };
    if (c.empty()) {
        return either_way(month_start(a, gaps[0], b));
    }
    if (int const month = month_named(a)) {
        return either_way(midnight(c, month, b));
    }
    if (int const month = month_named(b)) {
        return either_way(a.size() == 4 ? midnight(a, month, c) : midnight(c, month, a));
    }
    if (gaps[0] != gaps[1] || (gaps[0] != "-" && gaps[0] != "/" && gaps[0] != ".")) {
        return {};
    }
    if (a.size() == 4) {
        return either_way(midnight(a, small_number(b), c));
    }
    if (gaps[0] != "/" && c.size() == 2 && a.size() + b.size() < 4) {
        return {};  // More likely a version or a code, as 1.2.10 is.
    }
    auto const day_first = midnight(c, small_number(b), a);
    return {day_first, gaps[0] == "." && day_first ? day_first : midnight(c, small_number(a), b)};
}

/// Seconds ahead of UTC, for "", "z", "utc", "+02", "-0330" or "+05:30".
std::optional<double> zone_offset(std::string_view text) {
    if (text.empty() || text == "z" || text == "utc" || text == "gmt") {
        return 0;
    }
    auto const sign = take(text, "+-");
    int const hours = small_number(text.substr(0, 2));
    text.remove_prefix(std::min<std::size_t>(2, text.size()));
    take_word(text, ":");
    int const minutes = text.empty() ? 0 : small_number(text);
    if (sign.size() != 1 || hours > 14 || minutes > 59) {
        return std::nullopt;
    }
    return (sign == "-" ? -60 : 60) * (60 * hours + minutes);
}

std::optional<double> seconds_into_day(std::string_view text) {
    int hours = small_number(take(text, digits));
    take_word(text, ":");
    auto const minutes = take(text, digits);
    auto const seconds = take_word(text, ":") ? parse_number(take(text, "0123456789.")) : 0.0;
    take(text, " ");
    if (bool const afternoon = take_word(text, "pm"); afternoon || take_word(text, "am")) {
        hours = hours > 12 ? 99 : hours % 12 + (afternoon ? 12 : 0);
    }
    auto const offset = zone_offset(trimmed(text));
    if (hours > 24 || minutes.size() != 2 || small_number(minutes) > 59 || !seconds ||
        *seconds >= 61 || !offset) {
        return std::nullopt;
    }
    return 3600 * hours + 60 * small_number(minutes) + *seconds - *offset;
}

}  // namespace

bool may_be_value(std::string_view cell) {
    auto const is_letter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
    auto const word = lower_case({cell.begin(), std::ranges::find_if_not(cell, is_letter)});
    return (word.empty() || month_named(word) != 0 || is_weekday(word)) &&
           std::ranges::any_of(cell, [](char c) { return c >= '0' && c <= '9'; });
}

Readings date_readings(std::string_view cell) {
    if (cell.size() > longest_date || !may_be_value(cell)) {
        return {};
    }
    auto const lowered = lower_case(cell);
    std::string_view const text = lowered;
    auto const colon = text.find(':');
    if (colon == std::string_view::npos) {
        return day_readings(text);
    }
    auto const day = text.substr(0, text.substr(0, colon).find_last_not_of(digits) + 1);
    auto const time = seconds_into_day(text.substr(day.size()));
    if (!time) {
        return {};
    }
    auto readings = day.empty() ? Readings{0.0, 0.0} : day_readings(day);
    for (auto* reading : {&readings.first, &readings.second}) {
        if (*reading) {
            **reading += *time;
        }
    }
    return readings;
}

}  // namespace epitome
