/// The usual words for the columns of a list of pairs, and for relations. Letter case, blanks,
/// '_' and '-' do not matter.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace epitome::io {

/// A `cost` is a confidence of which less is better. A `result` is a column that a written median
/// adds. A `voter` is whoever made the pair. A `position` and a `merit` are numbers of a ranked
/// item; the best item has the least position and the greatest merit.
enum class Heading { source, target, confidence, cost, relation, result, voter, position, merit };

struct HeadedColumn {
    std::size_t column;
    /// What follows the word, as "id" does in source_id. It is 0 for the bare word, and greater for
    /// endings such as "name", whose columns tell elements apart less surely.
    std::size_t ending;
};

/// The columns under the most usual word for `heading` that the header has, by their endings.
[[nodiscard]] std::vector<HeadedColumn> columns_headed(std::span<std::string const> header,
                                                       Heading heading);

/// The first of `columns_headed`.
[[nodiscard]] std::optional<std::size_t> column_headed(std::span<std::string const> header,
                                                       Heading heading);

/// Whether the header has this column, and a word for `heading` in it.
[[nodiscard]] bool is_headed(std::span<std::string const> header, std::size_t column,
                             Heading heading);

/// Whether the cell is a position such as 1st, 2nd, 3. or =4.
[[nodiscard]] bool is_ordinal(std::string_view cell);

/// True of "=", "equivalent", "skos:exactMatch" and the like, and where no relation is stated.
[[nodiscard]] bool states_equivalence(std::string_view relation);

/// Whether the cell is a usual sign or word for any relation.
[[nodiscard]] bool is_relation(std::string_view cell);

}  // namespace epitome::io
