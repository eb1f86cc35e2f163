/// Finds the copies and near copies among a table's rows that chance does not explain.
///
/// Each pair of alike rows gets the number of such rows that chance would give (likeness.hpp). The
/// pairs are then accepted up to a false discovery rate of 5% (Benjamini and Hochberg, 1995), and a
/// far lower one while they are few. So rows that repeat because the values are few stay free.
///
/// Time is linear. The result depends on the rows alone, and not on the ranks or the memory. Every
/// rank holds about 50 bytes for each copy.
#pragma once

#include "epitome/split/columns.hpp"
#include "table/groups.hpp"

namespace epitome::detail {

/// The sets of copies, by their rows' numbers. Alike rows that are more than `largest_set`, or a
/// tenth of the table, are a category and no copies. `targets` only say which hold classes.
/// Afterwards the rows have no texts. Collective.
[[nodiscard]] KeySets find_copies(EncodedRows& rows, std::span<Target const> targets,
                                  std::size_t largest_set);

}  // namespace epitome::detail
