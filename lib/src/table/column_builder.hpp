#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "core/text.hpp"
#include "epitome/table/table.hpp"
#include "table/text_index.hpp"

namespace epitome {

/// Makes a column from trimmed cells that arrive a few at a time and are not kept.
///
/// Plain numbers are parsed at once. Anything else is interned, so that each distinct spelling is
/// examined only once. A column that starts with plain numbers and goes on otherwise must be
/// given a second time.
class ColumnBuilder {
public:
    /// `options` must outlive the builder.
    ColumnBuilder(std::string name, CellOptions const& options, std::size_t expected_rows);

    void add(std::span<std::string_view const> cells);

    /// Call after the last cell. If true, add all the cells again.
    [[nodiscard]] bool start_again();

    /// For a piece of a column: plain numbers, or else text, in which no value is recognised yet.
    [[nodiscard]] Column finish_as_spelt() &&;

private:
    enum class State { numbers, text, needs_second_pass };

    [[nodiscard]] bool is_custom_mark(std::string_view cell) const;
    [[nodiscard]] bool add_numbers(std::span<std::string_view const> cells);
    void make_levels();

    Column column_;
    CellOptions const* options_;
    State state_ = State::numbers;
    char decimal_;

    TextIndex spellings_;
};

/// What a builder makes of these cells, which need not be trimmed.
[[nodiscard]] Column column_as_spelt(std::span<std::string_view const> cells,
                                     CellOptions const& options);

/// A column as it is spelt, with the numbers and dates that its text holds.
[[nodiscard]] Column with_values_recognised(Column column, CellOptions const& options);

/// Puts NaN in place of each value that `options` names as missing. A mark stands for its value, so
/// -999 also covers -999.0, and 9.96921e36 covers the nearest value of single precision.
void clear_marked_numbers(std::span<double> values, CellOptions const& options);

}  // namespace epitome
