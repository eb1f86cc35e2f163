/// The lists with an entry for each row, on their way from a caller's options into the rows, and
/// from some of those rows into a method's options.
#pragma once

#include "epitome/split/split.hpp"
#include "table/encoded_rows.hpp"

namespace epitome::detail {

/// Gives the rows the lists of `options`, in place of their own, and makes groups of the rows that
/// are to stay together. The rows then refer to those lists. Collective.
void take_constraints(EncodedRows& rows, SplitOptions& options);

/// The options for a table, made to refer to one batch of it, in which the groups are whole.
struct BatchOptions : SplitOptions {
    BatchOptions(RowBatch const& batch, SplitOptions const& of_table);
    BatchOptions(BatchOptions const&) = delete;
    BatchOptions& operator=(BatchOptions const&) = delete;

    std::vector<std::int32_t> group_codes;
};

}  // namespace epitome::detail
