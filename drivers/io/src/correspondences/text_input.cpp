/// Text that may hold a table of any kind, or bare rows of images.
#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/rankings/readers.hpp"
#include "correspondences/table_kinds.hpp"

namespace epitome::io {
namespace {

/// Rows of images may have millions of cells, so they bypass the table unless an option needs it.
bool needs_table(InputFile const& file) {
    auto const& text = file.text_options;
    auto const& meaning = file.meaning;
    return text.header == true || text.skip_lines || text.skip_footer || text.separator != 0 ||
           !text.cells.missing.empty() || meaning.names_columns() || !meaning.by.empty() ||
           !(meaning.kind.empty() || meaning.kind == "rows");
}

Inputs read_text_table(InputFile& file, ReadingNotes& notes) {
    auto options = file.text_options;
    auto const& meaning = file.meaning;
    if (options.separator == 0 && (same_name(meaning.kind, "orderings") ||
                                   (meaning.kind.empty() && meaning.wanted == Wanted::rankings))) {
        options.separator = separator_of_orderings(file.text, file.path.string(), meaning);
    }
    if (auto list = read_long_list(file, options, notes)) {
        return std::move(*list);
    }
    CellTable table({file.text}, file.path.string(), options, hints_for(file.meaning),
                    notes.warnings);
    return interpret_table(std::move(table), file.meaning, notes);
}

/// Whether the table starts with one number a line, or with more different numbers than a pair has.
bool starts_with_bare_images(InputFile const& file) {
    DelimitedReader reader(file.text, detect_separator(file.text), file.path.string());
    Record record;
    auto const next_row = [&] {
        while (reader.next(record)) {
            if (!record.is_blank() && !record.cells.front().starts_with('#')) {
                return true;
            }
        }
        return false;
    };
    if (!next_row() || !parse_whole(record.cells.front())) {
        return false;
    }
    if (record.cells.size() == 1) {
        return next_row() && record.cells.size() == 1;
    }
    while (record.cells.back().empty()) {
        record.cells.pop_back();
    }
    return are_bare_images(record.cells);
}

/// Whether most words of the first line that is no comment are numbers, or there is no such line.
/// A slip in a row of images is then reported as one.
bool starts_with_numbers(std::string_view text) {
    constexpr std::string_view gaps = " \t,;|[]()\"";
    constexpr std::size_t bytes_sampled = 1000;
    for (LineReader lines(text); auto const line = lines.next();) {
        std::size_t words = 0;
        std::size_t numbers = 0;
        auto const rest = line->substr(0, std::min(line->find('#'), bytes_sampled));
        for (auto start = rest.find_first_not_of(gaps); start != rest.npos; ++words) {
            auto const end = std::min(rest.find_first_of(gaps, start), rest.size());
            auto const word = rest.substr(start, end - start);
            numbers += parse_whole(word) || parse_integer(word) || is_no_name(word) ? 1 : 0;
            start = rest.find_first_not_of(gaps, end);
        }
        if (words > 0) {
            return 2 * numbers > words;
        }
    }
    return true;
}

/// Rankings may have what rows of images may not: blanks, mean ranks, and rows of several lengths.
bool holds_other_rankings(InputFile const& file) {
    if (file.meaning.wanted != Wanted::rankings || !file.meaning.kind.empty()) {
        return false;
    }
    try {
        (void)read_text_rows(file.text, file.path);
        return false;
    } catch (InputError const&) {
        return true;
    }
}

}  // namespace

Inputs read_delimited(InputFile& file, ReadingNotes& notes) {
    if (needs_table(file) || !file.meaning.kind.empty() || !starts_with_bare_images(file) ||
        holds_other_rankings(file)) {
        return read_text_table(file, notes);
    }
    notes.warnings.emplace_back(Location{file.path.string()},
                                "read as permutation rows, as a list of pairs has two or three "
                                "numbers in a row. Say what it holds with " +
                                    mention("as", "rows") + " or " + mention("as", "pairs"));
    auto input = read_text_rows(file.text, file.path);
    if (!file.text_options.header) {
        settle_counting_first_row(input, notes);
    }
    return only(std::move(input));
}

Inputs read_plain_text(InputFile& file, ReadingNotes& notes) {
    if (needs_table(file) || !starts_with_numbers(file.text) || holds_other_rankings(file)) {
        return read_text_table(file, notes);
    }
    return only(read_text_rows(file.text, file.path));
}

}  // namespace epitome::io
