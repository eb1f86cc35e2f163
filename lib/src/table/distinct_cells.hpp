/// A column's distinct cells and how often each occurs, in bounded memory.
///
/// Past a capacity, only the cells with the least hashes are kept. That sample does not depend on
/// how the rows were divided, and its counts are exact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/key_index.hpp"
#include "epitome/split/columns.hpp"
#include "table/column_encoder.hpp"
#include "table/typing.hpp"

namespace epitome::detail {

struct DistinctCells {
    struct Entry {
        std::string text = {};
        double number = 0;
        std::size_t copies = 0;
        /// The place of the piece in the high half, and the row within it in the low half.
        std::uint64_t first = std::numeric_limits<std::uint64_t>::max();

        auto fields() { return std::tie(text, number, copies, first); }
    };
    static constexpr auto unbounded = std::numeric_limits<std::uint64_t>::max();

    std::size_t capacity = LevelColumn::most_levels;
    std::uint64_t bound = unbounded;  ///< Cells with greater hashes are dropped.
    std::unordered_map<std::uint64_t, Entry> entries = {};

    auto fields() { return std::tie(capacity, bound, entries); }

    void add(Column const& piece, std::uint64_t place);
    void merge(DistinctCells const& other);
    /// So that no more than the capacity of these distinct hashes are kept.
    void lower_bound_to_fit(std::vector<std::uint64_t> hashes);
    /// Keeps no more than the capacity.
    void trim();

    [[nodiscard]] bool is_complete() const { return bound == unbounded; }
};

/// What is known of a whole column.
struct ColumnDigest {
    /// Types the cells, which are trimmed and of this kind. A fault's row is one of the digest's.
    ColumnDigest(Column const& heading, Column::Kind kind, DistinctCells const& distinct,
                 CellOptions const& options);

    /// A row for each distinct cell, or for a sample of them. Plain numbers have no rows.
    Column cells;
    CellCounts counts;
    std::vector<std::uint64_t> firsts;  ///< For each row, as in `DistinctCells::Entry`.
    bool is_sample = false;
    Convention convention;
    KeyIndex row_of_hash;
};

}  // namespace epitome::detail
