#include "first_row.hpp"

#include <algorithm>
#include <span>

#include "epitome/core/text.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome::io {
namespace {

/// A cell's number or date, and how it is written.
struct WrittenValue {
    double number = 0;
    std::string unit;
    bool is_date = false;
    bool is_integer = false;

    explicit WrittenValue(std::string_view cell) : is_integer(parse_integer(cell).has_value()) {
        auto readings = number_readings(cell);
        if (!readings.any()) {
            readings = date_readings(cell);
            is_date = true;
        }
        number = readings.first.value_or(readings.second.value_or(0));
        unit = readings.unit;
    }

    [[nodiscard]] bool is_year() const { return is_integer && number >= 1900 && number <= 2100; }
};

/// The values of a row, and what sets every one of them apart from the values below it.
struct Contrast {
    std::vector<double> numbers;
    bool in_unit = true;          ///< 100m, or a date, above plain numbers.
    bool in_size_or_form = true;  ///< Far from their range, or an integer above fractions alone.
    bool as_years = true;
};

Contrast contrast_of(TextSample const& sample, std::size_t i) {
    constexpr std::size_t fewest_to_compare = 3;
    Contrast contrast;
    auto const& cells = sample.rows()[i].cells;
    for (std::size_t j = 0; j < cells.size(); ++j) {
        if (cells[j].look != SampleCell::Look::value) {
            continue;
        }
        WrittenValue const top(cells[j].text);
        contrast.numbers.push_back(top.number);
        if (!contrast.in_unit && !contrast.in_size_or_form && !contrast.as_years) {
            continue;
        }
        std::vector<WrittenValue> below;
        for (auto const& row : std::span(sample.rows()).subspan(i + 1)) {
            if (j < row.cells.size() && row.cells[j].look == SampleCell::Look::value) {
                below.emplace_back(row.cells[j].text);
            }
        }
        auto const is_plainer = [&](WrittenValue const& value) {
            return !value.is_date && (top.is_date || (!top.unit.empty() && value.unit.empty()));
        };
        contrast.in_unit =
            contrast.in_unit && !below.empty() && std::ranges::all_of(below, is_plainer);
        contrast.as_years =
            contrast.as_years && top.is_year() &&
            2 * std::ranges::count_if(below, &WrittenValue::is_year) <= std::ssize(below);
        if (below.size() < fewest_to_compare) {
            contrast.in_size_or_form = false;
            continue;
        }
        auto const [least, most] = std::ranges::minmax(below, {}, &WrittenValue::number);
        double const margin = 3 * (most.number - least.number);
        contrast.in_size_or_form =
            contrast.in_size_or_form &&
            (top.number < least.number - margin || top.number > most.number + margin ||
             (top.is_integer && std::ranges::none_of(below, &WrittenValue::is_integer)));
    }
    return contrast;
}

/// Numbers may be names: pandas' 0, 1, 2, or years, doses or wavelengths in order beside a label.
FirstRow judge_row_of_values(TextSample const& sample, std::size_t i) {
    auto const& cells = sample.rows()[i].cells;
    bool const has_corner = cells.front().text.empty();
    bool has_label = has_corner;
    for (std::size_t j = 0; j < cells.size() && !has_label; ++j) {
        has_label = cells[j].look == SampleCell::Look::word && !sample.recurs(i, j);
    }
    auto const [numbers, by_unit, stands_apart, are_years] = contrast_of(sample, i);
    auto const count = numbers.size();
    auto const step = count > 1 ? numbers[1] - numbers[0] : 1;
    auto const all_steps = [&list = numbers](auto holds) {
        return std::ranges::adjacent_find(
                   list, [&](double a, double b) { return !holds(b - a); }) == list.end();
    };
    bool const is_ordered = all_steps([&](double next) { return next * step > 0; });
    bool const is_even = is_ordered && all_steps([&](double next) { return next == step; });
    bool const counts_from_zero =
        is_even && step == 1 && numbers.front() == 0 &&
        std::ranges::any_of(cells, [](SampleCell const& cell) { return cell.text == "0"; });
    bool const is_series = has_label && is_ordered && count >= 2;

    if (by_unit || (is_series && (are_years || (is_even && count >= 4))) ||
        (counts_from_zero && has_corner)) {
        return {.is_header = true};
    }
    if (stands_apart && (is_series || counts_from_zero)) {
        return {.is_header = true, .is_in_doubt = count < 3};
    }
    if (counts_from_zero && count >= 3) {
        return {.is_header = true, .is_in_doubt = true};
    }
    return {.is_header = false,
            .is_in_doubt = stands_apart || counts_from_zero || (has_label && are_years) ||
                           (is_series && count >= 4)};
}

}  // namespace

FirstRow judge_first_row(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    if (sample.among_values(row, SampleCell::Look::word) > 0) {
        return {.is_header = true};
    }
    if (sample.among_values(row, SampleCell::Look::value) > 0) {
        return judge_row_of_values(sample, i);
    }
    std::size_t recurring = 0;
    for (std::size_t j = 0; j < row.extent(); ++j) {
        recurring += sample.recurs(i, j) ? 1 : 0;
    }
    return {.is_header = 2 * recurring <= row.extent()};
}

}  // namespace epitome::io
