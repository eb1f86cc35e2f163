/// What the headings of a table of rankings say.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace epitome::io {

/// Whether the heading, such as "Judge 2" or "voter_id", says that it is about those who rank, or
/// about what is ranked.
[[nodiscard]] bool speaks_of_voters(std::string_view heading);
[[nodiscard]] bool speaks_of_items(std::string_view heading);
/// Whether it heads the names of either, as "voter" does and "voter 1" does not.
[[nodiscard]] bool heads_names(std::string_view heading);
/// Whether a heading such as "score_ann" says that its numbers are scores.
[[nodiscard]] bool speaks_of_scores(std::string_view heading);

/// Whether it heads the number of voters that each row stands for.
[[nodiscard]] bool speaks_of_counts(std::string_view heading);
/// Whether the heading, such as "Total points", "ID" or "Number of voters", is that of a column
/// that a sheet has beside its rankings.
[[nodiscard]] bool speaks_of_bookkeeping(std::string_view heading);

/// The place, from 1, that a heading such as "2nd choice", "Rank2" or "second" stands for.
[[nodiscard]] std::optional<std::size_t> place_in_heading(std::string_view heading);

}  // namespace epitome::io
