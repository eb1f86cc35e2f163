#include <algorithm>
#include <cmath>

#include "epitome/core/random.hpp"
#include "epitome/table/table.hpp"
#include "support/catch.hpp"

using namespace epitome;
using Cells = std::vector<std::string_view>;
using Kind = Column::Kind;
using Values = std::vector<double>;

namespace {

constexpr double absent = -999;  // Stands for NaN, which equals nothing.

Column typed(Cells const& cells, CellOptions const& options = {}) {
    return column_from_text("c", cells, options);
}

Values values_of(Cells const& cells, CellOptions const& options = {}) {
    auto values = typed(cells, options).numbers;
    std::ranges::replace_if(
        values, [](double value) { return std::isnan(value); }, absent);
    return values;
}

std::string fault_of(Cells const& cells) {
    auto const fault = typed(cells).fault;
    return fault ? fault->what() : "";
}

}  // namespace

TEST_CASE("numbers are read in each usual spelling") {
    auto const cells =
        GENERATE(Cells{"1234.5", "-20", "0.25"}, Cells{"+1.2345E3", " -20. ", ".25"},
                 Cells{"1,234.5", "(20)", "0.25"}, Cells{"1234,5", "20-", "0,25"},
                 Cells{"1.234,5", "\u221220", "0,25"}, Cells{"1\u00A0234,5", "-20", ",25"},
                 Cells{"1'234.50", "-20", "0.25"}, Cells{"$1,234.50", "-$20.00", "$0.25"},
                 Cells{"1234.5 kg", "-20 kg", "0.25kg"}, Cells{"1234,5 %", "-20 %", "0,25 %"});
    CAPTURE(cells);
    CHECK(values_of(cells) == Values{1234.5, -20, 0.25});
}

TEST_CASE("marks of missing cells are known in any case, and others can be named") {
    CHECK(values_of({"", "NA", "nan", "?", "n/a", "NULL", "1"}) ==
          Values{absent, absent, absent, absent, absent, absent, 1});
    CHECK(values_of({"1", "-", "None", "."}) == Values{1, absent, absent, absent});
    CHECK(values_of({"1", "99", "refused"}, {.missing = {"99", "refused"}}) ==
          Values{1, absent, absent});
    auto const words = typed({"NA", "None", "Some", "?"});
    CHECK(words.levels == std::vector<std::string>{"None", "Some"});
    CHECK(words.codes == std::vector{-1, 0, 1, -1});
}

TEST_CASE("a comma before three digits is ambiguous unless another cell or an option decides") {
    CHECK_THAT(fault_of({"12", "1,234"}),
               ContainsSubstring("row 2") && ContainsSubstring("--decimal"));
    CHECK(values_of({"12", "1,234"}, {.decimal = '.'}) == Values{12, 1234});
    CHECK(values_of({"12", "1,234"}, {.decimal = ','}) == Values{12, 1.234});
    CHECK(values_of({"1,234", "0,5"}) == Values{1.234, 0.5});
    CHECK(values_of({"1,234", "1,000,000"}) == Values{1234, 1e6});
    CHECK(values_of({"1.234"}) == Values{1.234});
    CHECK(values_of({"1.234"}, {.decimal = ','}) == Values{1234});
}

TEST_CASE("dates are seconds since 1970 in each usual spelling") {
    double const leap_day = 1709164800;  // date -u -d 2024-02-29 +%s
    for (std::string_view const date :
         {"2024-02-29", "2024/2/29", "29/02/2024", "2/29/24", "29.02.2024", "29 Feb 2024",
          "February 29, 2024", "29-FEB-24", "29feb2024", "2024-02-29T01:30:00+01:30",
          "Thursday, February 29, 2024", "Thu, 29 Feb 2024 00:00:00 GMT", "2/29/2024 12:00 AM",
          "2024-02-28 19:00:00 -0500"}) {
        CAPTURE(date);
        CHECK(typed({date}).kind == Kind::date);
        CHECK(values_of({date, "NaT"}) == Values{leap_day, absent});
    }
    CHECK(values_of({"2024-02-29T13:00:01.5Z"}) == Values{leap_day + 13 * 3600 + 1.5});
    CHECK(values_of({"1969-12-31"}) == Values{-86400});
    CHECK(values_of({"01:30", "1:00 pm"}) == Values{5400, 46800});
}

TEST_CASE("the order of day and month comes from the column or an option, never from a guess") {
    CHECK(values_of({"01/02/1970", "13/01/1970"}) == Values{31 * 86400, 12 * 86400});
    CHECK(values_of({"01/02/1970", "01/13/1970"}) == Values{86400, 12 * 86400});
    CHECK(values_of({"01/02/1970"}, {.dates = CellOptions::DateOrder::month_first}) ==
          Values{86400});
    CHECK_THAT(fault_of({"01/01/1970", "01/02/1970"}),
               ContainsSubstring("row 2") && ContainsSubstring("--dates"));
    CHECK_THAT(fault_of({"2023-02-27", "2023-02-28", "2023-02-29"}),
               ContainsSubstring("not a date"));
}

TEST_CASE("a month is its first day") {
    CHECK(values_of({"1970-02", "1970/02", "02/1970", "Feb-70", "February 1970"}) ==
          Values(5, 31 * 86400));
    CHECK(typed({"Feb 14", "1234-05"}).kind == Kind::text);
}

TEST_CASE("a cell that contradicts an option is a fault, but one may overrule a guess") {
    CHECK(typed({"1.234", "2.500", "0.5"}, {.decimal = ','}).fault.value().row() == 2);
    CHECK(typed({"01/02/2024", "12/13/2024"}, {.dates = CellOptions::DateOrder::day_first})
              .fault.value()
              .row() == 1);
    CHECK(values_of({"1.234", "0.5"}, {.decimal = ',', .decimal_is_guess = true}) ==
          Values{1.234, 0.5});
}

TEST_CASE("a mark that is a number stands for its value") {
    CHECK(values_of({"-9.0", "1"}, {.missing = {"-9"}}) == Values{absent, 1});
    CHECK(values_of({"99,00", "1.234,5"}, {.missing = {"99"}}) == Values{absent, 1234.5});
}

TEST_CASE("zero needs no unit") {
    CHECK(values_of({"$1,234.00", " $-   ", "$2.50"}) == Values{1234, 0, 2.5});
    CHECK(values_of({"12%", "0", "5%", "7%"}) == Values{12, 0, 5, 7});
}

TEST_CASE("values in an unknown spelling get a warning, and IDs do not") {
    CHECK_THAT(typed({"EUR 39.83", "EUR 1.50", "EUR 20.00", "EUR 7.25"}).warning,
               ContainsSubstring("mostly digits"));
    CHECK(typed({"P001", "P002", "ORD-1234", "ORD-1235"}).warning.empty());
}

TEST_CASE("words that merely hold digits stay text") {
    auto const cells = GENERATE(Cells{"P01", "P02", "P03"}, Cells{"1st", "1st", "1st", "2nd"},
                                Cells{"18-24", "25-34", "35-44"}, Cells{"1.2.10", "1.3.11"},
                                Cells{"<=50K", ">50K"}, Cells{"May", "June"});
    CAPTURE(cells);
    CHECK(typed(cells).kind == Kind::text);
    CHECK(fault_of(cells).empty());
}

TEST_CASE("a stray word is a fault, and frequent words beside few numbers get a warning") {
    CHECK_THAT(fault_of({"1", "2", "three", "4"}), ContainsSubstring("row 3, column 'c': 'three'"));
    CHECK_THAT(fault_of({"1 kg", "2 kg", "3 kg", "4 lb"}), ContainsSubstring("'4 lb'"));
    auto const doors = typed({"2", "4", "2", "4", "5+", "5+", "5+"});
    CHECK(!doors.fault);
    CHECK(doors.levels == std::vector<std::string>{"2", "4", "5+"});
    CHECK_THAT(doors.warning, ContainsSubstring("'5+'"));
}

TEST_CASE("truth values are one level whatever their case") {
    CHECK(typed({"TRUE", "false", "True", "FALSE"}).codes == std::vector{0, 1, 0, 1});
}

TEST_CASE("any cells get the same type and values in reverse order") {
    Cells const pieces = {"1", "12", "123", "2024", ",",   ".", "-", "/", ":",  " ",
                          "e", "(",  ")",   "$",    "jan", "T", "%", "+", "NA", "\u2212"};
    Random random(5);
    for (int trial = 0; trial < 20'000; ++trial) {
        std::vector<std::string> texts(1 + random.below(3));
        for (auto& text : texts) {
            for (auto length = random.below(7); length > 0; --length) {
                text += pieces[random.below(random.below(2) == 0 ? 8 : pieces.size())];
            }
        }
        CAPTURE(texts);
        auto backwards = values_of({texts.rbegin(), texts.rend()});
        std::ranges::reverse(backwards);
        REQUIRE(values_of({texts.begin(), texts.end()}) == backwards);
    }
}
