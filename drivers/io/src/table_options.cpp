#include "io/table_options.hpp"

#include "epitome/core/detail/names.hpp"
#include "epitome/core/detail/text.hpp"

namespace epitome::io {
namespace {

template <class Value>
struct Choice {
    std::string_view name;
    Value value;
};

using DateOrder = CellOptions::DateOrder;

constexpr Choice<char> separator_names[] = {
    {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}};
constexpr Choice<char> decimal_marks[] = {{"point", '.'}, {"comma", ','}};
constexpr Choice<DateOrder> date_orders[] = {{"day-first", DateOrder::day_first},
                                             {"month-first", DateOrder::month_first}};

}  // namespace

char parse_separator(std::string_view word) {
    bool const is_itself = word.size() == 1 && word.find_first_of("\"\r\n") == word.npos;
    return is_itself ? word.front()
                     : detail::find_by_name(separator_names, "separator", word).value;
}

char parse_decimal_mark(std::string_view word) {
    bool const is_itself = word == "." || word == ",";
    return is_itself ? word.front()
                     : detail::find_by_name(decimal_marks, "decimal mark", word).value;
}

DateOrder parse_date_order(std::string_view word) {
    return detail::find_by_name(date_orders, "date order", word).value;
}

std::pair<std::string, double> parse_column_weight(std::string_view setting) {
    auto const equals = setting.rfind('=');
    auto const weight = detail::parse_number(detail::trimmed(setting.substr(equals + 1)));
    if (equals == std::string_view::npos || !weight) {
        throw InputError("a column's weight is COL=NUMBER, such as age=2, not " +
                         detail::excerpt(setting));
    }
    return {std::string(setting.substr(0, equals)), *weight};
}

}  // namespace epitome::io
