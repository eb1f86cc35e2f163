/// Encoded rows with all that a region needs of them, and their form in a bin.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "split/regions/regional_split.hpp"

namespace epitome::detail {

/// In the table's order.
struct RowBatch : RegionRows {
    std::vector<Row> numbers;  ///< In the table.
    std::vector<std::uint64_t> fingerprints;
    std::vector<std::uint64_t> group_keys;
};

struct RowFormat {
    std::size_t features = 0;
    std::size_t targets = 0;
    bool has_groups = false;
    bool has_strata = false;

    [[nodiscard]] std::size_t record_bytes() const;
    [[nodiscard]] RowBatch batch_of(std::size_t rows) const;

    /// `record` has `record_bytes()`.
    void write(RowBatch const& batch, std::size_t row, std::string& record) const;

    /// Sorts the records, and numbers their groups.
    [[nodiscard]] RowBatch read(std::string_view records) const;
};

}  // namespace epitome::detail
