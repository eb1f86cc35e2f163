#include "io/text_layout.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "epitome/core/text.hpp"
#include "epitome/table/spelling.hpp"
#include "first_row.hpp"
#include "footer.hpp"
#include "row_roles.hpp"

namespace epitome::io {
namespace {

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
    auto const start = lower_case(text.substr(text.starts_with('"') ? 1 : 0, 6));
    bool const is_declared = start.size() == 6 && start.starts_with("sep=") &&
                             std::string_view("\"\r\n").find(start[5]) != std::string_view::npos;
    return is_declared ? start[4] : '\0';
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
                   return parse_integer(cell.text).has_value();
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

bool may_have_thousands_point(std::string_view cell) {
    if (cell.find('.') == std::string_view::npos) {
        return false;
    }
    auto const [point, comma, unit] = number_readings(cell);
    return point && comma && std::abs(*point) < std::abs(*comma);
}

/// For rows that prove no decimal mark. 1.234 may well be more than a thousand between semicolons,
/// which often come with decimal commas, and in a column whose other cells are like 719.
void doubt_points(std::span<SampleRow const> rows, std::string const& file, TextLayout& layout) {
    std::map<std::size_t, std::string> doubts;
    std::vector<char> has_small_integer(layout.names.size());
    std::vector<char> has_large_integer(layout.names.size());
    for (auto const& row : rows) {
        for (std::size_t j = 0; j < std::min(row.cells.size(), layout.names.size()); ++j) {
            auto const& cell = row.cells[j].text;
            if (auto const integer = parse_integer(cell)) {
                (*integer > -1000 && *integer < 1000 ? has_small_integer : has_large_integer)[j] =
                    1;
            } else if (!doubts.contains(j) && may_have_thousands_point(cell)) {
                doubts[j] = fmt::format(
                    "{} may have a decimal point or a thousands point. Say which with --decimal "
                    "point or --decimal comma",
                    excerpt(cell));
                if (layout.separator == ';') {
                    throw InputError({file, row.line}, doubts[j]);
                }
            }
        }
    }
    for (auto const& [j, doubt] : doubts) {
        if (has_small_integer[j] != 0 && has_large_integer[j] == 0) {
            layout.column_warnings[j] = fmt::format("column {} is read with decimal points, but {}",
                                                    excerpt(layout.names[j]), doubt);
        }
    }
}

/// Settles the separator, and samples the text with it.
TextSample sample_of(Rest const& rest, std::string const& file, char& separator) {
    auto const sample_with = [&](char chosen) {
        separator = chosen;
        return TextSample(rest.text, chosen, file, rest.line);
    };
    if (separator != 0) {
        return sample_with(separator);
    }
    auto sample = sample_with(detect_separator(rest.text));
    if (separator == ',') {
        refuse_split_decimals(sample, file);
    }
    if (separator == ' ') {
        // One column may have blanks in its cells: phrases, or dates with times below a header.
        TextSample lines(rest.text, ',', file, rest.line);
        if (sample.value_columns() == 0 ||
            (sample.rows().front().cells.size() == 1 && lines.value_columns() == 1)) {
            separator = ',';
            return lines;
        }
    }
    return sample;
}

/// Reads the names at row `top`, if they are there, and returns the first data row.
std::size_t take_header(TextSample const& sample, std::size_t top, std::string const& file,
                        ReadOptions const& options, TextLayout& layout) {
    auto const& rows = sample.rows();
    auto const first = options.header ? FirstRow{*options.header} : judge_first_row(sample, top);
    if (first.is_in_doubt) {
        layout.warnings.push_back(fmt::format(
            "{}:{}: this line is taken as {}. Say which with --header or --no-header", file,
            rows[top].line,
            first.is_header ? "the header, but may be data" : "data, but may be the header"));
    }
    if (!first.is_header) {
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
            fmt::format("the header has {} cells, but most rows have {} ({}). {}. If the "
                        "table starts lower, give --skip",
                        rows[top].cells.size(), sample.width(), separator_note(layout.separator),
                        rows[top].cells.size() < sample.width()
                            ? "Put quotes around cells that hold the separator, as in \"1,234\""
                            : "Give each row its empty cells too"));
    }
    layout.names = names_in(rows[top], sample);
    layout.header = rows[top].bytes;
    layout.notes.push_back(fmt::format("header in line {}", rows[top].line));
    auto next = top + 1;
    if (!options.skip_lines && next + 1 < rows.size() && is_row_of_units(sample, next)) {
        layout.warnings.push_back(fmt::format(
            "{}:{}: this line is skipped as a row of units. If it is the header, give --skip {}; "
            "if it is data, --skip {}",
            file, rows[next].line, rows[next].line - 1, rows[top].line - 1));
        ++next;
    }
    bool const may_have_levels = rows[next - 1].line > 1;
    if (may_have_levels && next + 1 < rows.size() &&
        is_row_of_index_names(sample, rows[top], next)) {
        for (std::size_t j = 0; j < rows[next].extent(); ++j) {
            layout.names[j] = rows[next].cells[j].text;
        }
        layout.warnings.push_back(
            fmt::format("{}:{}: this line is taken as the names of the first columns, as pandas "
                        "writes them. If it is data, name those columns in the header",
                        file, rows[next].line));
        ++next;
    }
    return next;
}

}  // namespace

TextLayout find_layout(std::string_view text, std::string const& file, ReadOptions const& options) {
    TextLayout layout;
    text = without_last_lines(text, options.skip_footer.value_or(0));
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
        throw InputError({file}, options.skip_lines > 0U || options.skip_footer > 0U
                                     ? "no line is left after those skipped"
                                     : "the file is empty");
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
    layout.pads_rows = sample.has_trimmed_rows();
    layout.body = text.substr(rows[first].bytes.data() - text.data());
    layout.body_line = rows[first].line;
    auto const sampled = rows.back().bytes.data() + rows.back().bytes.size() - layout.body.data();
    layout.expected_rows = layout.body.size() * (rows.size() - first) / sampled;
    layout.decimal =
        options.cells.decimal != 0 ? options.cells.decimal : sample.decimal_mark(first);
    if (layout.decimal == 0) {
        doubt_points(std::span(rows).subspan(first), file, layout);
    }
    if (!options.skip_footer && sample.used_width() > 1) {
        drop_footer(sample, file, layout);
    }
    if (layout.decimal == ',') {
        layout.notes.emplace_back("decimal commas");
    }
    return layout;
}

}  // namespace epitome::io
