/// What the readers of orderings, ranks and scores share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "correspondences/cells/roles.hpp"
#include "table/text_index.hpp"

namespace epitome::io {

using Indices = std::vector<std::size_t>;

[[nodiscard]] Indices indices_between(std::size_t begin, std::size_t end);

/// Whether the heading, such as "Judge 2" or "voter_id", says that it is about those who rank, or
/// about what is ranked.
[[nodiscard]] bool speaks_of_voters(std::string_view heading);
[[nodiscard]] bool speaks_of_items(std::string_view heading);

/// Whether the heading, such as "Total points", "ID" or "Number of voters", is that of a column
/// that a sheet has beside its rankings.
[[nodiscard]] bool speaks_of_bookkeeping(std::string_view heading);

/// Empty if the table has no header.
[[nodiscard]] std::string_view heading_of(CellTable const& table, std::size_t column);

/// Such as "column 'Ann'", or "column 3" where it has no heading.
[[nodiscard]] std::string called(CellTable const& table, std::size_t column);

/// Whether one of the column's first cells is a number, or a rank such as 2nd.
[[nodiscard]] bool has_numbers(CellTable const& table, std::size_t column);

/// The column of the voters' counts: the user's, or else one with a usual heading, with a warning.
[[nodiscard]] std::optional<std::size_t> count_column(CellTable const& table, Roles const& roles,
                                                      ReadingNotes& notes);

/// The item that a cell names, or empty if it is missing. 12.0 is 12, as pandas writes it so.
[[nodiscard]] std::string item_in(CellTable const& table, std::size_t row, std::size_t column);

/// Whether a name in one of the columns recurs in another.
[[nodiscard]] bool share_names(CellTable const& table, std::span<std::size_t const> columns);

/// Gathers the rankings of one table.
class RankingsBuilder {
public:
    explicit RankingsBuilder(CellTable const& table) : table_(table) {}

    [[nodiscard]] Element item(std::string_view name) { return items_.number_of(name); }

    /// Starts a ranking that stands in a row, which has its count in `counts`, or else one that has
    /// a name.
    void begin(std::size_t row, std::optional<std::size_t> counts, std::string name);
    void begin(std::string name);

    /// Of the last ranking.
    void set_count(std::int64_t count) { rankings_.back().count = count; }

    /// Adds to the last ranking, unless the rank is NaN. Throws InputError, with the cell's place,
    /// if that has the item already.
    void add(Element item, double rank, std::size_t row, std::size_t column);

    /// Rankings of no voter are dropped. Throws InputError if no item is ranked.
    [[nodiscard]] Inputs finish() &&;

private:
    CellTable const& table_;
    TextIndex items_;
    std::vector<NamedRanking> rankings_;
    std::vector<std::size_t>
        last_in_;  ///< Per item, how many rankings there were when it was added.
};

}  // namespace epitome::io
