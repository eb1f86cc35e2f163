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

#include "epitome/table/table.hpp"

namespace epitome::detail {

/// The same for equal cells. A missing one has `missing_hash`.
[[nodiscard]] std::uint64_t hash_of_cell(std::string_view text);
[[nodiscard]] std::uint64_t hash_of_cell(double number);
inline constexpr std::uint64_t missing_hash = 0;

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

    std::size_t capacity = 0;
    std::uint64_t bound = unbounded;  ///< Cells with greater hashes are dropped.
    std::unordered_map<std::uint64_t, Entry> entries = {};

    auto fields() { return std::tie(capacity, bound, entries); }

    void add(Column const& piece, std::uint64_t place);
    void merge(DistinctCells const& other);
    /// Keeps no more than the capacity.
    void trim();

    [[nodiscard]] bool is_complete() const { return bound == unbounded; }
    /// Of how many cells an incomplete list is a sample.
    [[nodiscard]] std::size_t estimate() const;
};

}  // namespace epitome::detail
