/// Tables of rankings: orderings of items, ranks, and scores. Each may be wide, with one ranking in
/// a row or a column, or long, with one item in a row. docs/reference/rankings.md states the rules.
#pragma once

#include <optional>

#include "correspondences/cells/roles.hpp"

namespace epitome::io {

/// Items, best first.
[[nodiscard]] Inputs read_orderings(CellTable const& table, Roles const& roles,
                                    ReadingNotes& notes);

/// A number for each item, of which less is better.
[[nodiscard]] Inputs read_ranks(CellTable const& table, Roles const& roles, ReadingNotes& notes);

/// A number for each item, of which more is better.
[[nodiscard]] Inputs read_scores(CellTable const& table, Roles const& roles, ReadingNotes& notes);

/// Throws InputError if a column such as Points or Rank stands beside several others of numbers, so
/// that the table could be long or wide.
void refuse_sheet_with_totals(CellTable const& table, Roles const& roles);

/// Whether headings such as "1st choice" or "Rank1" show that each row is an ordering.
[[nodiscard]] bool has_orderings_by_headings(CellTable const& table);

/// For a table of unknown kind, from which rankings are wanted. Each guess gets a warning, and
/// InputError says which option settles a doubt.
[[nodiscard]] Inputs recognise_rankings(CellTable const& table, Roles const& roles,
                                        ReadingNotes& notes);

/// The place, from 1, that a heading such as "2nd choice", "Rank2" or "second" stands for.
[[nodiscard]] std::optional<std::size_t> place_in_heading(std::string_view heading);

}  // namespace epitome::io
