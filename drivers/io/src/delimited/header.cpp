#include "delimited/header.hpp"

#include <algorithm>
#include <span>

#include "core/names.hpp"
#include "core/text.hpp"
#include "delimited/footer.hpp"
#include "delimited/row_roles.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome::io {
namespace {

struct FirstRow {
    bool is_header = true;
    bool is_in_doubt = false;
};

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

/// A row of numbers may still be a header. pandas numbers unnamed columns from 0, and people head
/// columns with years, doses or wavelengths, which then stand in order beside a label.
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

FirstRow judge_above_measurements(TextSample const& sample, std::size_t i) {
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

/// How far down a header of names is looked for, and how many rows it is compared with.
constexpr std::size_t name_reach = 20;

/// The forms of a name, from the likeliest in a header to the least likely.
enum class NameForm { word, code, iri, number };

NameForm form_of(SampleCell const& cell) {
    auto const has = [&](char const* letters) {
        return cell.text.find_first_of(letters) != std::string::npos;
    };
    if (cell.look == SampleCell::Look::value) {
        return NameForm::number;
    }
    if (has(":") && !has(" ")) {
        return NameForm::iri;
    }
    return has("0123456789") ? NameForm::code : NameForm::word;
}

bool is_number_or_iri(SampleCell const& cell) {
    return form_of(cell) >= NameForm::iri;
}

std::span<SampleRow const> rows_below(TextSample const& sample, std::size_t i) {
    auto const rest = std::span(sample.rows()).subspan(i + 1);
    return rest.first(std::min(rest.size(), name_reach));
}

/// In how many columns row `i` has a cell, and every name below it passes `differs` against that.
template <class Differs>
std::size_t count_contrasts(TextSample const& sample, std::size_t i, Differs differs) {
    auto const is_name = [](SampleCell const& cell) {
        return cell.look != SampleCell::Look::missing && cell.text != "-1" &&
               !is_summary_label(cell.text) && !is_rule(cell.text);
    };
    auto const& top = sample.rows()[i].cells;
    std::size_t count = 0;
    for (std::size_t j = 0; j < top.size(); ++j) {
        bool has_name = false;
        bool all_differ = is_name(top[j]);
        for (auto const& row : rows_below(sample, i)) {
            bool const is_note = row.cells.size() == 1 && sample.width() > 1;
            if (!is_note && j < row.cells.size() && is_name(row.cells[j])) {
                has_name = true;
                all_differ = all_differ && differs(top[j], row.cells[j]);
            }
        }
        count += has_name && all_differ ? 1 : 0;
    }
    return count;
}

bool is_integer_cell(SampleCell const& cell) {
    return parse_integer(cell.text).has_value();
}

bool has_element(TextSample const& sample, std::size_t i) {
    auto const& is_element = sample.hints()->is_element;
    return is_element && std::ranges::any_of(sample.rows()[i].texts(), is_element);
}

/// pandas and R leave the corner above the rows' numbers empty, and pandas numbers unnamed columns.
bool heads_data_frame(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    auto const& next = sample.rows()[i + 1].cells.front();
    bool const has_corner = row.cells.front().text.empty() && !next.text.empty();
    auto const headings = std::span(row.cells).first(row.extent()).subspan(has_corner ? 1 : 0);
    std::int64_t expected = headings.empty() || headings.front().text == "0" ? 0 : 1;
    bool const counts = std::ranges::all_of(
        headings, [&](SampleCell const& cell) { return parse_integer(cell.text) == expected++; });
    if (has_corner) {
        return headings.size() > 1 &&
               (counts || !sample.hints()->could_be_data(row.texts()) ||
                (!is_integer_cell(next) && std::ranges::all_of(headings, is_integer_cell)));
    }
    auto const is_unlike = [](auto const& /*top*/, auto const& cell) {
        return !is_integer_cell(cell);
    };
    return counts && !has_element(sample, i) && headings.size() > 1 &&
           count_contrasts(sample, i, is_unlike) == headings.size();
}

/// Whether row `i` of a table of names is a header by its look alone.
bool stands_out(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    auto const below = rows_below(sample, i).size();
    if (below == 0 || heads_data_frame(sample, i)) {
        return below > 0;
    }
    if (has_element(sample, i)) {
        return false;
    }
    auto const is_fraction = [](SampleCell const& cell) {
        return cell.look == SampleCell::Look::value && !is_integer_cell(cell);
    };
    if (has_element(sample, i + 1)) {
        return std::ranges::none_of(row.cells, is_fraction);
    }
    auto const above_values = count_contrasts(sample, i, [](auto const& top, auto const& cell) {
        return is_number_or_iri(cell) && form_of(top) < form_of(cell);
    });
    if (std::ranges::any_of(row.cells, is_number_or_iri)) {
        return above_values > 2 || (above_values == 2 && row.extent() > 3);
    }
    auto const above_codes = count_contrasts(sample, i, [](auto const& top, auto const& cell) {
        return form_of(top) == NameForm::word && form_of(cell) != NameForm::word;
    });
    return above_values * below >= 2 || (above_codes >= 2 && below >= 2);
}

/// Whether a cell of row `i` looks like data: it is a number or an IRI, it recurs in its column, or
/// it is a code above another.
bool resembles_data(TextSample const& sample, std::size_t i) {
    auto const& rows = sample.rows();
    if (i + 1 == rows.size()) {
        return true;
    }
    auto const is_code = [](SampleCell const& cell) {
        return form_of(cell) == NameForm::code ||
               (form_of(cell) == NameForm::word && cell.text.size() == 1);
    };
    auto const& next = rows[i + 1].cells;
    for (std::size_t j = 0; j < rows[i].extent(); ++j) {
        auto const& cell = rows[i].cells[j];
        if (is_number_or_iri(cell) || sample.recurs(i, j) ||
            (is_code(cell) && j < next.size() && is_code(next[j]))) {
            return true;
        }
    }
    return false;
}

/// Whether no row above row `i` could be a row of the table that it would head.
bool has_only_titles_above(TextSample const& sample, std::size_t i) {
    auto const& rows = sample.rows();
    return std::none_of(rows.begin(), rows.begin() + i, [&](SampleRow const& row) {
        return row.extent() >= rows[i].extent() && sample.hints()->could_be_data(row.texts());
    });
}

/// `top` is the first row that is no lone word, and the header stands above row `end`.
TableStart find_above_names(TextSample const& sample, std::size_t top, std::size_t end) {
    auto const& hints = *sample.hints();
    TableStart as_data{top, false};
    for (auto i = top; i < end && !as_data.doubtful_row; ++i) {
        auto const cells = sample.rows()[i].texts();
        if (!hints.are_headings(cells)) {
            continue;
        }
        // Usual headings are also names of elements, so below other rows they need more evidence.
        if (has_only_titles_above(sample, i) || stands_out(sample, i) ||
            (cells.size() > 1 && same_name(cells[0], "source") && same_name(cells[1], "target"))) {
            return {i, true, true};
        }
        as_data.doubtful_row = i;
    }
    for (auto i = top; i < end; ++i) {
        if (has_only_titles_above(sample, i) && stands_out(sample, i)) {
            // A first pair with a slip in its confidence stands out too.
            bool const may_be_data = hints.could_be_data(sample.rows()[i].texts()) ||
                                     (hints.takes_options && resembles_data(sample, i));
            return {i, true, false, may_be_data ? std::optional(i) : std::nullopt};
        }
    }
    if (!as_data.doubtful_row && !hints.is_element && sample.used_width() > 1 &&
        !resembles_data(sample, top)) {
        as_data.doubtful_row = top;
    }
    return as_data;
}

bool is_title_above_names(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    return row.extent() == 1 && sample.used_width() > 1 && !is_number_or_iri(row.cells.front()) &&
           !has_element(sample, i);
}

}  // namespace

TableStart find_start(TextSample const& sample, ReadOptions const& options) {
    auto const rows = sample.rows().size();
    auto const is_title = sample.hints() != nullptr ? is_title_above_names : stands_above_table;
    std::size_t top = 0;
    while (!options.skip_lines && top + 1 < rows && is_title(sample, top)) {
        ++top;
    }
    if (sample.hints() != nullptr && options.header != false) {
        auto const start = find_above_names(
            sample, top, std::min(rows, top + (options.skip_lines ? 1 : name_reach)));
        return options.header ? TableStart{start.row, true, start.has_known_headings} : start;
    }
    auto const first =
        options.header ? FirstRow{*options.header} : judge_above_measurements(sample, top);
    return {top, first.is_header, false, first.is_in_doubt ? std::optional(top) : std::nullopt};
}

bool lacks_first_heading(TextSample const& sample, TableStart const& start) {
    auto const* const hints = sample.hints();
    if (hints == nullptr) {
        return is_header_without_index(sample, start.row);
    }
    auto const& header = sample.rows()[start.row];
    auto const below = rows_below(sample, start.row);
    if (below.empty() || below[0].extent() != header.cells.size() + 1 ||
        header.has(SampleCell::Look::value)) {
        return false;
    }
    // Among names, the heading that is missing may as well be the last, of a weight.
    return hints->is_element ? below[0].cells[0].text == "1" || !start.has_known_headings
                             : below[0].bytes.starts_with("\"1\"");
}

}  // namespace epitome::io
