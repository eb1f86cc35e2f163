/// Orderings as people type them, with several items in one cell or line.

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/rankings/readers.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {
namespace {

using Pieces = std::vector<std::string_view>;

constexpr std::size_t lines_sampled = 1000;

/// Without blanks round them, and without the empty ones.
Pieces pieces_of(std::string_view text, std::string_view marks) {
    Pieces pieces;
    for (std::size_t start = 0; start < text.size();) {
        auto const end = std::min(text.find_first_of(marks, start), text.size());
        if (auto const piece = trimmed(text.substr(start, end - start)); !piece.empty()) {
            pieces.push_back(piece);
        }
        start = end + 1;
    }
    return pieces;
}

/// The shares of the lines' words that stand more than once, and that do so in different places.
std::pair<double, double> recurring_and_moving(std::span<Pieces const> lines) {
    std::map<std::string_view, std::multiset<std::size_t>> places;
    double words = 0;
    for (auto const& line : lines) {
        for (std::size_t place = 0; place < line.size(); ++place, ++words) {
            places[line[place]].insert(place);
        }
    }
    double recurring = 0;
    double moving = 0;
    for (auto const& [word, own] : places) {
        recurring += own.size() > 1 ? static_cast<double>(own.size()) : 0;
        moving += *own.begin() != *own.rbegin() ? static_cast<double>(own.size()) : 0;
    }
    return {recurring / words, moving / words};
}

/// "3: Oak > Elm" stands for three voters.
std::pair<std::optional<std::int64_t>, std::string_view> count_and_ordering(std::string_view cell) {
    auto const colon = cell.find(':');
    auto const count =
        colon == cell.npos ? std::nullopt : parse_integer(trimmed(cell.substr(0, colon)));
    if (count >= 0) {
        return {count, trimmed(cell.substr(colon + 1))};
    }
    return {std::nullopt, cell};
}

/// Whether most cells have several pieces, and pieces recur. A name such as 35G>A has the mark too,
/// but a list has each name once.
bool holds_orderings(CellTable const& table, std::size_t column, char mark) {
    std::set<std::string_view> items;
    std::size_t filled = 0;
    std::size_t marked = 0;
    std::size_t mentions = 0;
    for (std::size_t row = 0; row < std::min(table.rows(), lines_sampled); ++row) {
        auto const cell = count_and_ordering(table.cell(row, column)).second;
        auto const pieces = pieces_of(cell, mark == '>' ? ">=" : ";");
        filled += cell.empty() ? 0 : 1;
        if (cell.find(mark) != cell.npos) {
            ++marked;
            mentions += pieces.size();
            items.insert(pieces.begin(), pieces.end());
        }
    }
    return marked > 0 && 2 * marked >= filled &&
           (marked == 1 ? mentions > 2 || table.rows() == 1 : 4 * items.size() <= 3 * mentions);
}

}  // namespace

char separator_of_orderings(std::string_view text, std::string const& file,
                            TableMeaning const& meaning) {
    if (char const found = detect_separator(text); found != ' ') {
        // Rows of one cell would be no orderings, so blanks separate them although they are ragged.
        bool const has_no_marks = text.find_first_of(std::string{found, '>', ';'}) == text.npos;
        return meaning.by == "row" && has_no_marks ? ' ' : 0;
    }
    std::vector<Pieces> lines;
    std::size_t typed = 0;
    for (LineReader reader(text); auto const line = reader.next();) {
        if (auto words = pieces_of(*line, " "); !words.empty() && !line->starts_with('#')) {
            lines.push_back(std::move(words));
            typed += line->find('>') != line->npos ? 1 : 0;
        }
        if (lines.size() == lines_sampled) {
            break;
        }
    }
    constexpr char whole_lines = '\t';
    if (2 * typed > lines.size()) {
        return whole_lines;
    }
    auto const is_number = [](std::string_view word) {
        return rank_in(word) || parse_whole(word.substr(0, word.find_last_not_of(".):") + 1));
    };
    if (lines.size() < 2 || meaning.by == "row" || meaning.names_columns() ||
        text.find('"') != text.npos || std::ranges::all_of(lines.back(), is_number) ||
        (meaning.kind.empty() && std::ranges::any_of(lines.back(), is_number))) {
        return 0;
    }
    auto const body = std::span(lines).subspan(1);
    bool const is_numbered =
        std::ranges::all_of(body, [&](Pieces const& line) { return is_number(line.front()); });
    auto const [recurring, moving] = recurring_and_moving(lines);
    if (moving > 0.5 || std::set(lines.begin(), lines.end()).size() < lines.size() ||
        (is_numbered && std::ranges::all_of(body, [](auto& line) { return line.size() == 2; }))) {
        return 0;
    }
    if (is_numbered || recurring > 2.0 / 3) {
        throw InputError({file}, "blanks may separate the cells, or stand within names. Give " +
                                     mention("separator", "space") + ", or " +
                                     mention("separator", "tab") + " if each line is one name");
    }
    return whole_lines;
}

std::optional<Inputs> recognise_typed_orderings(Sheet sheet) {
    auto const& table = sheet.table;
    Indices found = sheet.free();
    std::erase_if(found, [&](auto j) {
        return !holds_orderings(table, j, '>') && !holds_orderings(table, j, ';');
    });
    if (found.empty()) {
        return std::nullopt;
    }
    if (found.size() > 1) {
        sheet.refuse(fmt::format("both {} and {} have an ordering in each cell. Pick one with ",
                                 sheet.called(found[0]), sheet.called(found[1])) +
                     mention("columns"));
    }
    std::size_t const column = found.front();
    char const mark = holds_orderings(table, column, '>') ? '>' : ';';
    sheet.take_counts();
    auto const top = table.cell(0, column);
    bool const has_header =
        table.header().empty() && !table.is_header_stated() && table.rows() > 1 &&
        top.find(mark) == top.npos &&
        std::ranges::none_of(indices_between(1, table.rows()), [&](std::size_t row) {
            return table.cell(row, column).find(count_and_ordering(top).second) != top.npos;
        });
    if (has_header) {
        sheet.warn_of_header();
    }
    std::ranges::for_each(sheet.free(true),
                          [&](std::size_t other) { sheet.warn_of_numbers(other); });
    note_reading(
        table, "orderings, one in each cell",
        {{"from", {column}}, {"labels", {sheet.roles.judge}}, {"counts", {sheet.roles.count}}},
        sheet.notes);
    RankingsBuilder builder(sheet, false);
    for (std::size_t row = has_header ? 1 : 0; row < table.rows(); ++row) {
        auto const [count, ordering] = count_and_ordering(table.name_at(row, column));
        if (ordering.empty() || table.is_marked_missing(ordering)) {
            continue;
        }
        auto& ranking = builder.begin(row, table.cell(row, sheet.roles.judge));
        ranking.count = count && !sheet.roles.count ? *count : ranking.count;
        for (double place = 1; auto const group : pieces_of(ordering, {&mark, 1})) {
            for (auto const item : pieces_of(group, mark == '>' ? "=" : "")) {
                if (!table.is_marked_missing(item)) {
                    builder.add(builder.item(item), place);
                }
            }
            ++place;
        }
    }
    return std::move(builder).finish();
}

}  // namespace epitome::io
