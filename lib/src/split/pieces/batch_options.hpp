/// The lists with an entry for each row, on their way from a caller's options into the rows, and
/// from some of those rows into a method's options.
#pragma once

#include "epitome/split/split.hpp"
#include "table/encoded_rows.hpp"

namespace epitome::detail {

/// The copies that chance does not explain.
struct CopiesFound {
    std::size_t rows = 0;
    std::size_t sets = 0;
    std::string warning = {};  ///< Says so if they could not be kept together.
};

/// Gives the rows the lists of `options`, in place of their own, and makes groups of the rows that
/// are to stay together. The rows then refer to those lists. Collective.
[[nodiscard]] CopiesFound take_constraints(EncodedRows& rows, SplitOptions& options);

/// The options for a table, made to refer to one batch of it, in which the groups are whole.
struct BatchOptions : SplitOptions {
    BatchOptions(RowBatch const& batch, SplitOptions const& of_table);
    BatchOptions(BatchOptions const&) = delete;
    BatchOptions& operator=(BatchOptions const&) = delete;

    std::vector<std::int32_t> group_codes;
    std::vector<std::uint64_t> row_keys;  ///< The rows' numbers, if they are needed as keys.
};

}  // namespace epitome::detail
