/// Tables of rankings: orderings of items, ranks, and scores. Each may be wide, with one ranking in
/// a row or a column, or long, with one item in a row. docs/reference/rankings.md states the rules.
#pragma once

#include "correspondences/rankings/sheet.hpp"

namespace epitome::io {

/// Items, best first.
[[nodiscard]] Inputs read_orderings(Sheet sheet);
/// A number for each item, in a long or a wide table.
[[nodiscard]] Inputs read_numbers(Sheet const& sheet, Numbers numbers);
[[nodiscard]] Inputs read_wide_numbers(Sheet sheet, Numbers numbers);
/// `column` has the ranks or scores. Without one, the rows are in order, best first.
[[nodiscard]] Inputs read_long_table(Sheet const& sheet, std::optional<std::size_t> column,
                                     Numbers numbers);

/// These read a table of unknown kind, and give nothing unless it holds what they name. Each guess
/// gets a warning, and InputError says which option settles a doubt.
[[nodiscard]] std::optional<Inputs> recognise_rankings(Sheet const& sheet);
/// With `or_images`, any rows of images will do.
[[nodiscard]] std::optional<Inputs> recognise_permutations(Sheet const& sheet, bool or_images);
/// A column with a whole ordering in each cell, as in "Oak > Elm = Ash" or "Oak;Elm;Ash;".
[[nodiscard]] std::optional<Inputs> recognise_typed_orderings(Sheet sheet);

/// Whether the table lists items beside a column such as rank or score, and perhaps their judges.
[[nodiscard]] bool lists_ranks(Sheet const& sheet);
/// Whether headings such as "1st choice" or "Rank1" show that each row is an ordering.
[[nodiscard]] bool has_orderings_by_headings(Sheet const& sheet);
/// Throws InputError if a column such as Points or Rank stands beside several others of numbers, so
/// that the table could be long or wide.
void refuse_sheet_with_totals(Sheet const& sheet);
/// Qualtrics writes two more rows under its header: the questions, and IDs in JSON. This is how
/// many of them the table has kept.
[[nodiscard]] std::size_t rows_of_survey_header(CellTable const& table);
/// Whether the cells are whole numbers that differ, and too many for a pair with a confidence.
[[nodiscard]] bool are_bare_images(std::span<std::string_view const> cells);
/// A first row 0,1,2,... may be pandas' header. It is dropped if the other rows count from 1, and
/// else refused.
void settle_counting_first_row(NamedInput& input, ReadingNotes& notes);
/// Refuses such a row in a .csv or .tsv, unless the user has said whether it is a header.
void refuse_counting_first_row(CellTable const& table);
/// Throws InputError unless a heading, or the numbers themselves, show that the targets of these
/// lists of pairs are ranks. Scores would give the reverse order.
void check_targets_are_ranks(Sheet const& sheet, Inputs const& inputs);

/// The separator of a text of orderings, where blanks would pass for it although they stand within
/// names or round '>'. Otherwise 0, unless only blanks can part rows. Throws InputError if they
/// could be either.
[[nodiscard]] char separator_of_orderings(std::string_view text, std::string const& file,
                                          TableMeaning const& meaning);

}  // namespace epitome::io
