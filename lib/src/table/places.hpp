/// Tells whether a table's first rows still stand where they stood, from the cells of a few.
#pragma once

#include "table/column_encoder.hpp"
#include "table/typed_table.hpp"

namespace epitome::detail {

/// For each column in use, a checksum of its cells in some of the first `rows` rows.
class PlaceSums {
public:
    PlaceSums(std::size_t rows, std::size_t columns) : rows_(rows), sums_(columns) {}

    void add(Piece piece, std::span<ColumnEncoder const> encoders);
    /// Collective.
    [[nodiscard]] RowPlaces finish(std::span<ColumnEncoder const> encoders, Team const& team);

private:
    std::size_t rows_;
    std::vector<std::uint64_t> sums_;
};

}  // namespace epitome::detail
