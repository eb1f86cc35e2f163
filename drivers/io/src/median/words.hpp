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

/// A `cost` is a confidence of which less is better. `result` is what a written median adds.
/// A `voter` made the pair. `position` and `merit` are numbers of a ranked item, whose best is the
/// least and the greatest.
enum class Heading { source, target, confidence, cost, relation, result, voter, position, merit };

struct HeadedColumn {
    std::size_t column;
    /// What follows the word, as the "id" of source_id: 0 for nothing, and the greater the less
    /// surely the column tells elements apart.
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

/// True of "=", "equivalent", "skos:exactMatch" and the like, and where no relation is stated.
[[nodiscard]] bool states_equivalence(std::string_view relation);

/// Whether the cell is a usual sign or word for any relation.
[[nodiscard]] bool is_relation(std::string_view cell);

}  // namespace epitome::io
