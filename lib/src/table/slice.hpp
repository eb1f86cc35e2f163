/// One column's cells in some rows that follow each other, and their hashes.
#pragma once

#include <bit>
#include <cmath>
#include <span>
#include <string>
#include <string_view>

#include "epitome/core/random.hpp"
#include "epitome/table/table.hpp"

namespace epitome::detail {

inline constexpr std::uint64_t missing_hash = 0;

/// The same for equal cells, in every release: shuffles and stored checksums rest on it.
[[nodiscard]] std::uint64_t hash_of_cell(std::string_view text);
[[nodiscard]] inline std::uint64_t hash_of_cell(double number) {
    // Adding 0 turns -0 into 0.
    return std::isnan(number) ? missing_hash
                              : mix_bits(std::bit_cast<std::uint64_t>(number + 0.0) + golden_gamma);
}

/// Adds `factor` times each number's hash to its sum.
void add_hashes(std::span<double const> numbers, std::uint64_t factor, std::uint64_t* sums);

struct Slice {
    double const* values = nullptr;  ///< Null for text.

    std::size_t first = 0;  ///< The number of the first row in the table.
    std::size_t rows = 0;
    /// For a column that is known by its distinct cells: which of them each row has.
    std::int32_t const* distinct = nullptr;
    /// The spellings, as in a `Column`. Numbers have them only where they tell cells apart.
    std::int32_t const* codes = nullptr;
    std::string const* levels = nullptr;

    [[nodiscard]] double operator[](std::size_t i) const { return values[i]; }
    [[nodiscard]] std::span<double const> numbers() const { return {values, rows}; }

    /// The cell's row in `TypedTable::cells`.
    [[nodiscard]] std::size_t cell(std::size_t i) const {
        return distinct != nullptr ? distinct[i] : first + i;
    }
    [[nodiscard]] bool is_missing(std::size_t i) const {
        return values != nullptr ? std::isnan((*this)[i]) : codes[i] < 0;
    }
    /// Equal for cells that are spelt alike.
    [[nodiscard]] std::uint64_t identity(std::size_t i) const {
        return is_missing(i)      ? missing_hash
               : codes != nullptr ? hash_of_cell(levels[codes[i]])
                                  : hash_of_cell((*this)[i]);
    }
    /// Equal for cells of one value, whether a file spells it or a frame holds it as a number.
    [[nodiscard]] std::uint64_t key(std::size_t i) const;

    [[nodiscard]] Slice part(std::size_t from, std::size_t count) const {
        auto const later = [](auto const* list, std::size_t by) { return list ? list + by : list; };
        return {later(values, from),   first + from,       count,
                later(distinct, from), later(codes, from), levels};
    }
};

/// All of a column's cells.
[[nodiscard]] inline Slice slice_of(Column const& column) {
    return {.values = column.kind == Column::Kind::text ? nullptr : column.numbers.data(),
            .rows = column.rows(),
            .codes = column.codes.empty() ? nullptr : column.codes.data(),
            .levels = column.levels.data()};
}

}  // namespace epitome::detail
