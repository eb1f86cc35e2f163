#include "io/text_layout.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "epitome/core/detail/text.hpp"
#include "text_sample.hpp"

namespace epitome::io {
namespace {

using Look = SampleCell::Look;

/// How far below a doubtful line the real header is looked for.
constexpr std::size_t header_reach = 30;

/// The text from some line on.
struct Rest {
    std::string_view text;
    std::size_t line = 1;

    void drop_line() {
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
        ++line;
    }
};

/// The separator in a first line "sep=;", which spreadsheets read; otherwise 0.
char declared_separator(std::string_view text) {
    auto const start = detail::lower_case(text.substr(text.starts_with('"') ? 1 : 0, 6));
    bool const is_declared = start.size() == 6 && start.starts_with("sep=") &&
                             std::string_view("\"\r\n").find(start[5]) != std::string_view::npos;
    return is_declared ? start[4] : '\0';
}

bool has_only_words_above_values(TextSample const& sample, SampleRow const& row) {
    return sample.among_values(row, Look::word) > 0 && sample.among_values(row, Look::value) == 0;
}

/// R writes no header cell above the rows' names.
bool is_header_without_index(TextSample const& sample, std::size_t i) {
    auto const& rows = sample.rows();
    return rows[i].cells.size() + 1 == sample.used_width() && rows[i].extent() >= 2 &&
           i + 2 < rows.size() && has_only_words_above_values(sample, rows[i]) &&
           !sample.recurs(i + 1, 0) && !sample.recurs(i + 2, 0);
}

/// Whether a later row names more columns than any row from `i` down to it fills.
bool has_fuller_header_below(TextSample const& sample, std::size_t i) {
    auto const rows = std::span(sample.rows()).subspan(i);
    std::size_t fullest = 0;
    for (auto const& row : rows.first(std::min(header_reach, rows.size()))) {
        auto const filled = sample.fits(row) ? row.distinct_cells() : 0;
        if (&row != rows.data() && filled > fullest && has_only_words_above_values(sample, row)) {
            return true;
        }
        fullest = std::max(fullest, filled);
    }
    return false;
}

/// A title, a comment, a line of export details, or names for groups of columns.
bool stands_above_table(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    bool const is_lone_word = row.extent() == 1 && row.cells.front().look == Look::word;
    bool const has_extra_cells = row.extent() > sample.width();
    if ((is_comment(row.cells.front().text) && !sample.fits(row)) ||
        (is_lone_word && sample.used_width() > 1)) {
        return true;
    }
    return has_fuller_header_below(sample, i) || (sample.value_columns() == 0 && !has_extra_cells &&
                                                  2 * row.cells.size() <= sample.width());
}

/// Whether a row's numbers are the names of columns: pandas' 0, 1, 2, or years or wavelengths in
/// even steps.
bool numbers_are_names(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    std::vector<std::int64_t> numbers;
    bool has_label = row.cells.front().text.empty();
    for (std::size_t j = 0; j < row.cells.size(); ++j) {
        auto const number = detail::parse_integer(row.cells[j].text);
        if (row.cells[j].look == Look::word) {
            has_label = has_label || !sample.recurs(i, j);
        } else if (number && *number >= 0) {
            numbers.push_back(*number);
        } else if (!row.cells[j].text.empty()) {
            return false;
        }
    }
    auto const step = numbers.size() > 1 ? numbers[1] - numbers[0] : 1;
    auto const is_uneven = [&](auto a, auto b) { return b - a != step; };
    if (numbers.empty() || step <= 0 ||
        std::ranges::adjacent_find(numbers, is_uneven) != numbers.end()) {
        return false;
    }
    bool const counts_from_zero = numbers.front() == 0 && step == 1;
    bool const are_years = numbers.size() >= 2 && numbers.front() >= 1900 && numbers.back() <= 2100;
    return (counts_from_zero && (numbers.size() >= 3 || row.cells.front().text.empty())) ||
           (has_label && (are_years || numbers.size() >= 4));
}

bool is_plainly_data(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    if (sample.among_values(row, Look::word) > 0) {
        return false;
    }
    if (sample.among_values(row, Look::value) > 0) {
        return !numbers_are_names(sample, i);
    }
    std::size_t recurring = 0;
    for (std::size_t j = 0; j < row.extent(); ++j) {
        recurring += sample.recurs(i, j) ? 1 : 0;
    }
    return 2 * recurring > row.extent();
}

std::vector<std::string> names_in(SampleRow const& header, TextSample const& sample) {
    std::vector<std::string> names(header.cells.size() < sample.used_width() ? 1 : 0);
    for (auto const& cell : header.cells) {
        names.push_back(cell.text);
    }
    names.resize(sample.width());
    if (names.front().starts_with("# ")) {  // As numpy.savetxt writes a header.
        names.front().erase(0, 2);
    }
    return names;
}

std::string separator_note(char separator) {
    if (separator == ' ' || separator == '\t') {
        return separator == ' ' ? "separated by blanks" : "separated by tabs";
    }
    return fmt::format("separated by '{}'", separator);
}

/// "x", "1,5", "2,25" may be a title above two columns, or one column with decimal commas.
void refuse_split_decimals(TextSample const& sample, std::string const& file) {
    auto const is_halved_number = [](SampleRow const& row) {
        return row.cells.size() <= 2 && std::ranges::all_of(row.cells, [](SampleCell const& cell) {
                   return detail::parse_integer(cell.text).has_value();
               });
    };
    auto const& rows = sample.rows();
    if (sample.width() == 2 && rows.front().cells.size() == 1 &&
        std::all_of(rows.begin() + 1, rows.end(), is_halved_number)) {
        throw InputError({file, rows[1].line},
                         "this may be two columns, or one with decimal commas. Say which with "
                         "--separator , or --separator ';'");
    }
}

/// Settles the separator, and samples the text with it.
TextSample sample_of(Rest const& rest, std::string const& file, char& separator) {
    auto const sample_with = [&](char chosen) {
        separator = chosen;
        return TextSample({rest.text, chosen, file, rest.line});
    };
    if (separator != 0) {
        return sample_with(separator);
    }
    auto sample = sample_with(detect_separator(rest.text));
    if (separator == ',') {
        refuse_split_decimals(sample, file);
    }
    bool const is_one_column_of_phrases = separator == ' ' && sample.value_columns() == 0;
    return is_one_column_of_phrases ? sample_with(',') : sample;
}

/// Reads the names at row `top`, if they are there, and returns the first data row.
std::size_t take_header(TextSample const& sample, std::size_t top, std::string const& file,
                        ReadOptions const& options, TextLayout& layout) {
    auto const& rows = sample.rows();
    if (!options.header.value_or(!is_plainly_data(sample, top))) {
        for (std::size_t j = 0; j < sample.width(); ++j) {
            layout.names.push_back(std::to_string(j + 1));
        }
        layout.notes.push_back(options.header ? "no header"
                                              : fmt::format("no header, as line {} looks like data "
                                                            "(--header overrides)",
                                                            rows[top].line));
        return top;
    }
    if (!sample.fits(rows[top]) && !is_header_without_index(sample, top)) {
        throw InputError(
            {file, rows[top].line},
            fmt::format("the header has {} cells, but most rows have {} ({}). If the "
                        "table starts lower, give --skip",
                        rows[top].cells.size(), sample.width(), separator_note(layout.separator)));
    }
    layout.names = names_in(rows[top], sample);
    layout.header = rows[top].bytes;
    layout.notes.push_back(fmt::format("header in line {}", rows[top].line));
    auto const next = top + 1;
    if (next + 1 < rows.size() && sample.value_columns() >= 2 &&
        has_only_words_above_values(sample, rows[next])) {
        layout.notes.push_back(fmt::format("line {} skipped as a row of units", rows[next].line));
        return next + 1;
    }
    return next;
}

}  // namespace

TextLayout find_layout(std::string_view text, std::string const& file, ReadOptions const& options) {
    TextLayout layout;
    Rest rest{text};
    while (rest.line <= options.skip_lines.value_or(0) && !rest.text.empty()) {
        rest.drop_line();
    }
    layout.separator = options.separator;
    if (char const declared = declared_separator(rest.text)) {
        layout.separator = options.separator != 0 ? options.separator : declared;
        rest.drop_line();
    }
    auto const sample = sample_of(rest, file, layout.separator);
    auto const& rows = sample.rows();
    if (rows.empty()) {
        throw InputError({file}, "the file is empty");
    }
    layout.notes.push_back(separator_note(layout.separator));

    std::size_t top = 0;
    while (!options.skip_lines && top + 1 < rows.size() && stands_above_table(sample, top)) {
        ++top;
    }
    if (top > 0) {
        layout.notes.push_back(fmt::format(
            "the text above line {} skipped as a title (--skip overrides)", rows[top].line));
    }
    auto const first = take_header(sample, top, file, options, layout);
    if (first == rows.size()) {
        throw InputError({file, rows.back().line}, "there is a header, but no row of data");
    }

    layout.fewest_cells = sample.used_width();
    layout.body = text.substr(rows[first].bytes.data() - text.data());
    layout.body_line = rows[first].line;
    auto const sampled = rows.back().bytes.data() + rows.back().bytes.size() - layout.body.data();
    layout.expected_rows = layout.body.size() * (rows.size() - first) / sampled;
    layout.decimal =
        options.cells.decimal != 0 ? options.cells.decimal : sample.decimal_mark(first);
    if (layout.decimal == ',') {
        layout.notes.emplace_back("decimal commas");
    }
    return layout;
}

}  // namespace epitome::io
