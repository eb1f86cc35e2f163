#include "row_roles.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include "epitome/core/detail/text.hpp"

namespace epitome::io {
namespace {

using Look = SampleCell::Look;

/// How far below a doubtful line the real header is looked for.
constexpr std::size_t header_reach = 30;

bool has_only_words_above_values(TextSample const& sample, SampleRow const& row) {
    return sample.among_values(row, Look::word) > 0 && sample.among_values(row, Look::value) == 0;
}

/// Whether a later row names more columns than any row from `i` down to it fills. As many are
/// enough after an empty line or a line with a number, as in "Rows,150" above two columns.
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
            (has_value || row.line > above.line + 1) && sample.among_values(row, Look::word) >= 2;
        if (sample.fits(row) && has_only_words_above_values(sample, row) &&
            row.distinct_cells() + (wins_tie ? 1 : 0) > fullest) {
            return true;
        }
    }
    return false;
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

}  // namespace

bool is_header_without_index(TextSample const& sample, std::size_t i) {
    auto const& rows = sample.rows();
    return rows[i].cells.size() + 1 == sample.used_width() && rows[i].extent() >= 2 &&
           i + 2 < rows.size() && has_only_words_above_values(sample, rows[i]) &&
           !sample.recurs(i + 1, 0) && !sample.recurs(i + 2, 0);
}

bool is_row_of_units(TextSample const& sample, SampleRow const& row) {
    // One word beside ordinary text cells is rather a row of data with a stray word.
    bool const is_only_word = std::ranges::count(row.cells, Look::word, &SampleCell::look) == 1;
    return sample.value_columns() >= 2 && has_only_words_above_values(sample, row) &&
           (sample.among_values(row, Look::word) >= 2 || is_only_word);
}

bool stands_above_table(TextSample const& sample, std::size_t i) {
    auto const& row = sample.rows()[i];
    bool const is_lone_word = row.extent() == 1 && row.cells.front().look == Look::word;
    bool const has_extra_cells = row.extent() > sample.width();
    if ((is_comment(row.cells.front().text) && !sample.fits(row)) ||
        (is_lone_word && sample.used_width() > 1)) {
        return true;
    }
    return has_better_header_below(sample, i) || (sample.value_columns() == 0 && !has_extra_cells &&
                                                  2 * row.cells.size() <= sample.width());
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

}  // namespace epitome::io
