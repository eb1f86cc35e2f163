#include <algorithm>
#include <array>

#include "core/names.hpp"
#include "core/text.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view numerals = "0123456789";
constexpr std::size_t longest_number = 100;
constexpr std::size_t longest_unit = 12;
constexpr std::array currencies = {"$"sv, "€"sv, "£"sv, "¥"sv, "₹"sv};

constexpr std::array missing_marks = {""sv,     "?"sv,    "na"sv,   "nan"sv, "n/a"sv,
                                      "#n/a"sv, "<na>"sv, "null"sv, "nat"sv, "\\n"sv};
constexpr std::array missing_number_marks = {"-"sv,    "--"sv,   "–"sv,   "—"sv,      "."sv,
                                             "none"sv, "n.a."sv, "nil"sv, "missing"sv};

bool is_among(std::span<std::string_view const> marks, std::string_view cell) {
    return std::ranges::any_of(marks, [&](std::string_view mark) {
        return mark.size() == cell.size() && same_name(mark, cell);
    });
}

/// With ASCII in place of typographic minus signs, spaces and apostrophes.
std::string plain_typography(std::string_view cell) {
    constexpr std::array<std::pair<std::string_view, char>, 5> replacements = {
        {{"\u2212", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}, {"\u2009", ' '}, {"\u2019", '\''}}};
    std::string text(cell);
    for (auto const& [fancy, plain] : replacements) {
        for (auto at = text.find(fancy); at != std::string::npos; at = text.find(fancy, at)) {
            text.replace(at, fancy.size(), 1, plain);
        }
    }
    return text;
}

/// `number` with `decimal` as its mark, and any other sign only between thousands.
std::optional<double> parse_grouped(std::string_view number, char decimal) {
    std::string_view const separators = decimal == '.' ? ", '" : ". '";
    auto at = number.find_first_not_of(numerals);
    if (at == std::string_view::npos || separators.find(number[at]) == std::string_view::npos) {
        return parse_number(number, decimal);
    }
    if (at == 0 || at > 3 || number.front() == '0') {
        return std::nullopt;
    }
    std::string joined(number.substr(0, at));
    for (char const separator = number[at]; at < number.size() && number[at] == separator;) {
        auto const end = std::min(number.find_first_not_of(numerals, at + 1), number.size());
        if (end - at != 4) {
            return std::nullopt;
        }
        joined += number.substr(at + 1, 3);
        at = end;
    }
    return parse_number(joined.append(number.substr(at)), decimal);
}

/// Removes the sign, as in -5, 5- or (5), from the text around a number. True if it is negative.
bool take_sign(std::string& before, std::string& after) {
    if (auto const bracket = before.find('(');
        bracket != std::string::npos && after.ends_with(')')) {
        before.erase(bracket, 1);
        after.pop_back();
        return true;
    }
    if (auto const sign = before.find_first_of("+-"); sign != std::string::npos) {
        bool const is_negative = before[sign] == '-';
        before.erase(sign, 1);
        return is_negative;
    }
    if (after == "-") {
        after.clear();
        return true;
    }
    return false;
}

/// Whether a whole number and the letters joined to it are a code, such as 3B or 701a-liver.
bool is_code(std::string_view cell, std::string_view ending) {
    if (ending.empty() || cell.find_first_not_of(numerals) != cell.size() - ending.size()) {
        return false;
    }
    bool const is_capital = ending.size() == 1 && ending.front() >= 'A' && ending.front() <= 'Z';
    return is_capital || (ending.front() != ' ' && ending.find_first_of("-_") != ending.npos);
}

/// The currency of a spreadsheet's zero in accounting format, "$-" or "- €"; otherwise empty.
std::string_view currency_of_zero(std::string_view cell) {
    if (!cell.starts_with('-') && !cell.ends_with('-')) {
        return {};
    }
    auto const rest = trimmed(cell.substr(cell.starts_with('-') ? 1 : 0, cell.size() - 1));
    return is_among(currencies, rest) ? rest : "";
}

}  // namespace

bool is_missing_mark(std::string_view cell) {
    return is_among(missing_marks, cell);
}

bool is_missing_number_mark(std::string_view cell) {
    return is_missing_mark(cell) || is_among(missing_number_marks, cell);
}

Readings number_readings(std::string_view cell) {
    if (cell.size() > longest_number || !may_be_value(cell)) {
        if (auto const currency = currency_of_zero(cell); !currency.empty()) {
            return {0.0, 0.0, std::string(currency)};
        }
        return {parse_number(cell, '.'), parse_number(cell, ',')};
    }
    auto const text = plain_typography(cell);
    auto const start = text.find_first_of("0123456789.,");
    auto const end = text.find_last_of(numerals) + 1;
    auto before = text.substr(0, start);
    auto after = text.substr(end);
    double const sign = take_sign(before, after) ? -1 : 1;
    auto const currency = trimmed(before);
    auto const unit = after == "." ? "" : trimmed(after);
    if ((!currency.empty() && !is_among(currencies, currency)) || unit.size() > longest_unit) {
        return {};
    }
    if (before.empty() && is_code(text, after)) {
        return {};
    }
    auto const value = [&](char decimal) {
        auto const size = parse_grouped(std::string_view(text).substr(start, end - start), decimal);
        return size ? std::optional(sign * *size) : std::nullopt;
    };
    return {value('.'), value(','), std::string(currency).append(unit)};
}

}  // namespace epitome
