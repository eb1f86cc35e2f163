#include "io/text_layout.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "core/text.hpp"
#include "delimited/footer.hpp"
#include "delimited/header.hpp"
#include "delimited/row_roles.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome::io {
namespace {

void drop_line(Passage& passage) {
    auto& text = passage.text;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    ++passage.line;
}

/// The separator in a first line "sep=;", which spreadsheets read; otherwise 0.
char declared_separator(std::string_view text) {
    auto const start = lower_case(text.substr(text.starts_with('"') ? 1 : 0, 6));
    bool const is_declared = start.size() == 6 && start.starts_with("sep=") &&
                             std::string_view("\"\r\n").find(start[5]) != std::string_view::npos;
    return is_declared ? start[4] : '\0';
}

/// The separator that cuts the first record into headings that the caller knows; otherwise 0. The
/// other rows cannot outvote it, though they may be short or hold lists such as a|b.
char separator_of_headings(std::string_view text, NameHints const& hints) {
    constexpr std::size_t longest_header = 1 << 16;
    Passage rest{text.substr(0, longest_header)};
    while (rest.text.starts_with('#') || rest.text.find_first_of("\r\n") == 0) {
        drop_line(rest);
    }
    std::string line(rest.text.substr(0, rest.text.find_first_of("\r\n")));
    std::erase(line, '"');
    for (char const separator : {'\t', ';', ',', '|'}) {
        if (Record record; DelimitedReader(line, separator, {}).next(record) &&
                           record.cells.size() > 1 &&
                           hints.are_headings(std::vector<std::string>(record.cells.begin(),
                                                                       record.cells.end()))) {
            return separator;
        }
    }
    return 0;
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
                         "this may be two columns, or one with decimal commas. Say which with " +
                             mention("separator", ",") + " or " + mention("separator", ";"));
    }
}

/// Refuses a table among whose rows a section starts, as in a sequencer's sample sheet.
void refuse_sections(TextSample const& sample, std::size_t first, std::string const& file,
                     bool has_skipped) {
    auto const is_heading = [](SampleRow const& row) {
        auto const& text = row.cells.front().text;
        return row.extent() == 1 && text.starts_with('[') && text.ends_with(']');
    };
    auto const rows = std::span(sample.rows()).subspan(first);
    auto const starts_data = [&](SampleRow const& row) {
        return is_heading(row) && lower_case(row.cells.front().text).ends_with("data]");
    };
    auto section = std::ranges::find_if(rows, starts_data);
    section = section != rows.end() ? section : std::ranges::find_if(rows, is_heading);
    if ((has_skipped || is_heading(sample.rows().front())) && sample.used_width() > 1 &&
        section != rows.end()) {
        throw InputError({file, section->line},
                         fmt::format("the file has sections, and {} starts here. If that is the "
                                     "table, give ",
                                     excerpt(section->cells.front().text)) +
                             mention("skip", std::to_string(section->line)) + ". " +
                             mention("skip-footer", "N") + " leaves out the lines below a table");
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
void doubt_points(TextSample const& sample, std::size_t first, std::string const& file,
                  TextLayout& layout) {
    auto& doubts = layout.doubtful_points;
    std::vector<char> has_small_integer(layout.names.size());
    std::vector<char> has_large_integer(layout.names.size());
    for (auto const& row : std::span(sample.rows()).subspan(first)) {
        for (std::size_t j = 0; j < std::min(row.cells.size(), layout.names.size()); ++j) {
            auto const& cell = row.cells[j].text;
            if (auto const integer = parse_integer(cell)) {
                (*integer > -1000 && *integer < 1000 ? has_small_integer : has_large_integer)[j] =
                    1;
            } else if (!doubts.contains(j) && may_have_thousands_point(cell)) {
                doubts[j] = cell;
                // In a table of names, the column may never be read as numbers.
                if (layout.separator == ';' && sample.hints() == nullptr) {
                    throw InputError({file, row.line}, doubt_about_point(cell));
                }
            }
        }
    }
    std::erase_if(doubts, [&](auto const& doubt) {
        return has_small_integer[doubt.first] == 0 || has_large_integer[doubt.first] != 0;
    });
}

/// Settles the separator, and samples the text with it.
TextSample sample_of(Passage text, std::string const& file, NameHints const* hints,
                     char& separator) {
    if (separator == 0 && hints != nullptr) {
        separator = separator_of_headings(text.text, *hints);
    }
    bool const is_settled = separator != 0;
    separator = is_settled ? separator : detect_separator(text.text);
    TextSample sample(text, separator, file, hints);
    if (is_settled || hints != nullptr) {
        return sample;
    }
    if (separator == ',') {
        refuse_split_decimals(sample, file);
    }
    if (separator == ' ') {
        // One column may have blanks in its cells: phrases, or dates with times below a header.
        TextSample lines(text, ',', file, nullptr);
        if (sample.value_columns() == 0 ||
            (sample.rows().front().cells.size() == 1 && lines.value_columns() == 1)) {
            separator = ',';
            return lines;
        }
    }
    return sample;
}

/// Says which lines were taken for titles, and which may have been misjudged.
void report_start(TextSample const& sample, TableStart const& start, std::string const& file,
                  TextLayout& layout) {
    auto const& rows = sample.rows();
    auto const* const hints = sample.hints();
    auto const warn = [&](std::size_t row, Message const& message) {
        layout.warnings.emplace_back(Location{file, rows[row].line}, message);
    };
    if (start.row > 0) {
        layout.notes.push_back(
            fmt::format("the text above line {} skipped as a title (", rows[start.row].line) +
            mention("skip") + " overrides)");
    }
    if (hints != nullptr && start.row > 0) {
        auto const could_be_data = [&](SampleRow const& row) {
            return (hints->takes_options || row.extent() >= rows[start.row].extent()) &&
                   hints->could_be_data(row.texts());
        };
        if (!start.is_header) {
            warn(start.row, "what stands above this row is left out as a title");
        } else if (std::any_of(rows.begin(), rows.begin() + start.row, could_be_data)) {
            warn(start.row, "what stands above this header is left out");
        }
    }
    if (!start.doubtful_row) {
        return;
    }
    auto const choice = ". Say which with " + mention("header") + " or " + mention("no-header");
    if (hints == nullptr) {
        warn(start.row, (start.is_header ? "this line is taken as the header, but may be data"
                                         : "this line is taken as data, but may be the header") +
                            choice);
    } else if (start.is_header) {
        warn(start.row,
             "taken for a header, as it differs from the rest" +
                 (hints->takes_options ? choice : ". If it is data, put a header above it"));
    } else if (hints->takes_options) {
        auto const row = *start.doubtful_row;
        warn(row, row == start.row
                      ? "read as a pair, but it may be a header" + choice
                      : "read as a pair, like the rows above it. If it is the header, give " +
                            mention("skip", std::to_string(rows[row].line - 1)));
    }
}

void take_names(TextSample const& sample, TableStart const& start, std::string const& file,
                TextLayout& layout) {
    auto const& header = sample.rows()[start.row];
    bool const holds_names = sample.hints() != nullptr;
    bool const is_one_short = lacks_first_heading(sample, start);
    if (!holds_names && !sample.fits(header) && !is_one_short) {
        throw InputError(
            {file, header.line},
            fmt::format("the header has {} cells, but most rows have {} ({}). {}. If the "
                        "table starts lower, give ",
                        header.cells.size(), sample.width(), separator_note(layout.separator),
                        header.cells.size() < sample.width()
                            ? "Put quotes around cells that hold the separator, as in \"1,234\""
                            : "Give each row its empty cells too") +
                mention("skip"));
    }
    auto& names = layout.names;
    names.resize(is_one_short ? 1 : 0);
    for (auto const& cell : header.cells) {
        names.push_back(cell.text);
    }
    names.resize(holds_names ? names.size() : sample.width());
    if (names.front().starts_with("# ")) {  // As numpy.savetxt writes a header.
        names.front().erase(0, 2);
    }
    layout.header = {header.bytes, header.line};
    layout.notes.push_back(fmt::format("header in line {}", header.line));
}

/// Passes over what may stand between the header in row `top` and the data. Returns the first row
/// of data.
std::size_t pass_subheadings(TextSample const& sample, std::size_t top, std::string const& file,
                             ReadOptions const& options, TextLayout& layout) {
    auto const& rows = sample.rows();
    auto const* const hints = sample.hints();
    auto next = top + 1;
    auto const skip = [&](Message const& reason) {
        layout.warnings.emplace_back(Location{file, rows[next++].line}, reason);
    };
    auto const starting_at = [&](std::size_t row) {
        return mention("skip", std::to_string(rows[row].line - 1));
    };
    auto const may_skip = [&] { return !options.skip_lines && next + 1 < rows.size(); };
    if (may_skip() && (hints == nullptr || !hints->could_be_data(rows[next].texts())) &&
        !is_row_of_dashes(rows[next]) && is_row_of_units(sample, next)) {
        skip("this line is skipped as a row of units. If it is the header, give " +
             starting_at(next) + "; if it is data, " + starting_at(top));
    }
    if (may_skip() && is_row_of_dashes(rows[next])) {
        skip("this line is skipped, as it has only dashes. If it is a row of missing cells, give " +
             starting_at(top));
    }
    bool const may_have_levels = hints == nullptr && rows[next - 1].line > 1;
    if (may_have_levels && next + 1 < rows.size() &&
        is_row_of_index_names(sample, rows[top], next)) {
        std::ranges::copy(rows[next].texts(), layout.names.begin());
        skip(
            "this line is taken as the names of the first columns, as pandas writes them. If it "
            "is data, name those columns in the header");
    }
    return next;
}

/// Reads the columns' names, or makes them up. Returns the first row of data.
std::size_t take_header(TextSample const& sample, std::string const& file,
                        ReadOptions const& options, TextLayout& layout) {
    auto const start = find_start(sample, options);
    report_start(sample, start, file, layout);
    if (start.is_header) {
        take_names(sample, start, file, layout);
        return pass_subheadings(sample, start.row, file, options, layout);
    }
    for (std::size_t j = 0; j < sample.width(); ++j) {
        layout.names.push_back(std::to_string(j + 1));
    }
    layout.notes.push_back(options.header ? Message("no header")
                                          : fmt::format("no header, as line {} looks like data (",
                                                        sample.rows()[start.row].line) +
                                                mention("header") + " overrides)");
    return start.row;
}

}  // namespace

Message doubt_about_point(std::string_view cell) {
    return excerpt(cell) + " may have a decimal point or a thousands point. Say which with " +
           mention("decimal", "point") + " or " + mention("decimal", "comma");
}

TextLayout find_layout(Passage text, std::string const& file, ReadOptions const& options,
                       NameHints const* hints) {
    TextLayout layout;
    text.text = without_last_lines(text.text, options.skip_footer.value_or(0));
    while (text.line <= options.skip_lines.value_or(0) && !text.text.empty()) {
        drop_line(text);
    }
    layout.separator = options.separator;
    if (char const declared = declared_separator(text.text)) {
        layout.separator = options.separator != 0 ? options.separator : declared;
        drop_line(text);
    }
    auto const sample = sample_of(text, file, hints, layout.separator);
    auto const& rows = sample.rows();
    bool const has_skipped = options.skip_lines > 0U || options.skip_footer > 0U;
    if (rows.empty() && (hints == nullptr || has_skipped)) {
        throw InputError({file},
                         has_skipped ? "no line is left after those skipped" : "the file is empty");
    }
    layout.notes.push_back(separator_note(layout.separator));
    auto const first = rows.empty() ? 0 : take_header(sample, file, options, layout);
    if (first == rows.size()) {
        if (hints == nullptr && !options.is_one_of_several) {
            throw InputError({file, rows.back().line}, "there is a header, but no row of data");
        }
        layout.above = text;
        layout.body = {text.text.substr(text.text.size()),
                       text.line + count_line_ends(text.text) + 1};
        return layout;
    }

    if (hints == nullptr) {
        refuse_sections(sample, first, file, has_skipped);
    }
    layout.fewest_cells = hints != nullptr ? 2 : sample.used_width();
    layout.pads_rows = sample.has_trimmed_rows();
    auto const offset = rows[first].bytes.data() - text.text.data();
    layout.above = {text.text.substr(0, offset), text.line};
    layout.body = {text.text.substr(offset), rows[first].line};
    auto const sampled =
        rows.back().bytes.data() + rows.back().bytes.size() - layout.body.text.data();
    layout.expected_rows = layout.body.text.size() * (rows.size() - first) / sampled;
    layout.decimal =
        options.cells.decimal != 0 ? options.cells.decimal : sample.decimal_mark(first);
    if (layout.decimal == 0) {
        doubt_points(sample, first, file, layout);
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
