#include "delimited/row_roles.hpp"

#include <algorithm>
#include <span>

namespace epitome::io {
namespace {

using Look = SampleCell::Look;

/// How far below a doubtful line the real header is looked for.
constexpr std::size_t header_reach = 30;

bool has_only_words_above_values(TextSample const& sample, SampleRow const& row) {
    return sample.among_values(row, Look::word) > 0 && sample.among_values(row, Look::value) == 0;
}

/// How many of the row's words come again lower in their columns, as levels do and names do not.
std::size_t recurring_words(TextSample const& sample, std::size_t i) {
    auto const& cells = sample.rows()[i].cells;
    std::size_t count = 0;
    for (std::size_t j = 0; j < cells.size(); ++j) {
        count += cells[j].look == Look::word && sample.recurs(i, j) ? 1 : 0;
    }
    return count;
}

/// Whether the commas of row `i` have blanks after them, as in a sentence, and the next row's not.
bool is_prose(TextSample const& sample, std::size_t i) {
    auto const has = [&](std::size_t row, std::string_view piece) {
        return sample.rows()[row].bytes.find(piece) != std::string_view::npos;
    };
    return sample.separator() == ',' && has(i, ", ") && !has(i, "\"") && !has(i + 1, ", ");
}

/// In a table of text alone: whether the next row has a new word for each column, above levels.
bool has_names_below(TextSample const& sample, std::size_t i) {
    auto const& rows = sample.rows();
    return i + 2 < rows.size() && rows[i + 1].distinct_cells() == sample.used_width() &&
           recurring_words(sample, i + 1) == 0 &&
           2 * recurring_words(sample, i + 2) > sample.used_width();
}

/// Whether a later row names more columns than any row from `i` down to it fills. As many are
/// enough after an empty line, a sentence, or a line with a number, as "Rows,150" is.
bool has_better_header_below(TextSample const& sample, std::size_t i) {
    auto const rows = std::span(sample.rows()).subspan(i);
    std::size_t fullest = 0;
    for (std::size_t k = 1; k < std::min(header_reach, rows.size()); ++k) {
        auto const& above = rows[k - 1];
        bool const has_value = sample.among_values(above, Look::value) > 0;
        if (sample.among_values(above, Look::value) >= 2 && sample.fits(above) &&
            sample.among_values(above, Look::word) == 0) {
            return false;
        }
        fullest = std::max(fullest, sample.fits(above) ? above.distinct_cells() : 0);
        auto const& row = rows[k];
        bool const wins_tie =
            (has_value || row.line > above.line + 1 ||
             (is_prose(sample, i + k - 1) && recurring_words(sample, i + k) == 0)) &&
            sample.among_values(row, Look::word) >= 2;
        if (sample.fits(row) && has_only_words_above_values(sample, row) &&
            row.distinct_cells() + (wins_tie ? 1 : 0) > fullest) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool is_header_without_index(TextSample const& sample, std::size_t i) {
    auto const& rows = sample.rows();
    return rows[i].cells.size() + 1 == sample.used_width() && rows[i].extent() >= 2 &&
           i + 2 < rows.size() && has_only_words_above_values(sample, rows[i]) &&
           !sample.recurs(i + 1, 0) && !sample.recurs(i + 2, 0);
}

bool is_row_of_dashes(SampleRow const& row) {
    auto const is_empty_or_rule = [](SampleCell const& cell) {
        return cell.text.empty() || is_rule(cell.text);
    };
    // In a table of one column, a single dash is a missing cell.
    return (row.cells.size() > 1 || row.cells.front().text.size() > 2) &&
           std::ranges::all_of(row.cells, is_empty_or_rule);
}

bool is_row_of_units(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    auto const is_bound = [](SampleCell const& cell) {
        return cell.text.starts_with('<') || cell.text.starts_with('>');
    };
    // One word beside ordinary text cells is rather a row of data with a stray word.
    bool const is_only_word = std::ranges::count(row.cells, Look::word, &SampleCell::look) == 1;
    return sample.value_columns() >= 2 && has_only_words_above_values(sample, row) &&
           (sample.among_values(row, Look::word) >= 2 || is_only_word) &&
           std::ranges::none_of(row.cells, is_bound) && recurring_words(sample, i) == 0;
}

bool is_row_of_index_names(TextSample const& sample, SampleRow const& header, std::size_t i) {
    auto const& row = sample.rows()[i];
    auto const extent = row.extent();
    for (std::size_t j = 0; j < extent; ++j) {
        if (j >= header.extent() || !header.cells[j].text.empty() ||
            row.cells[j].look != Look::word || sample.recurs(i, j)) {
            return false;
        }
    }
    return extent < header.extent() && !header.cells[extent].text.empty();
}

bool stands_above_table(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    bool const is_lone_word = row.extent() == 1 && row.cells.front().look == Look::word;
    bool const has_extra_cells = row.extent() > sample.width();
    if ((is_comment(row.cells.front().text) && !sample.fits(row)) ||
        (is_lone_word && sample.used_width() > 1)) {
        return true;
    }
    if (sample.value_columns() > 0) {
        return has_better_header_below(sample, i);
    }
    return (!has_extra_cells && 2 * row.cells.size() <= sample.width()) ||
           ((row.extent() < sample.used_width() || is_prose(sample, i)) &&
            has_names_below(sample, i));
}

}  // namespace epitome::io
