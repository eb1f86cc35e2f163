/// Long tables, in which a column such as `judge` or `system` says whose each pair is.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "epitome/table/text_index.hpp"
#include "pair_layout.hpp"

namespace epitome::io {

/// Numbers the voters as they first appear. Without a column, all rows have voter 0.
class Voters {
public:
    explicit Voters(std::optional<std::size_t> column) : column_(column) {}

    /// An empty cell continues the voter above it, as merged cells are saved.
    [[nodiscard]] std::size_t number_in(TableRows const& row);

private:
    std::optional<std::size_t> column_;
    TextIndex names_;
    std::size_t current_ = 0;
    bool has_begun_ = false;
};

/// The column that divides the table into several inputs, if there is one. A single alignment may
/// also name who made each pair, but there the makers seldom share a source. Warns of either
/// reading.
[[nodiscard]] std::optional<std::size_t> find_voter_column(std::string_view text, Path const& path,
                                                           PairLayout const& layout,
                                                           ReadingNotes& notes);

}  // namespace epitome::io
