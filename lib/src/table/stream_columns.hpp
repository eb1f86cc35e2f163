#pragma once

#include <algorithm>

#include "epitome/table/table.hpp"

namespace epitome {

/// Makes some rows of the stream the numbers of `columns`, which has an entry for each of its own.
inline void read_columns(RowStream const& stream, std::size_t first, std::size_t rows,
                         Table& columns) {
    // So many rows at a time stay in the cache while they are turned into columns.
    std::size_t const block = std::min(rows, 8 + (1 << 12) / stream.columns);
    std::vector<double> values(block * stream.columns);
    for (Column& column : columns) {
        column.numbers.resize(rows);
    }
    for (std::size_t start = 0; start < rows; start += block) {
        std::size_t const count = std::min(block, rows - start);
        stream.read(first + start, std::span(values).first(count * stream.columns));
        for (std::size_t j = 0; j < stream.columns; ++j) {
            double* const out = &columns[j].numbers[start];
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = values[i * stream.columns + j];
            }
        }
    }
}

}  // namespace epitome
