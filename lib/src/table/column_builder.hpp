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

/// Makes a column from trimmed cells that arrive one by one and are not kept.
///
/// Plain numbers are parsed at once. Anything else is interned, so that each distinct spelling is
/// examined only once. A column that starts with plain numbers and goes on otherwise must be
/// given a second time.
class ColumnBuilder {
public:
    /// `options` must outlive the builder.
    ColumnBuilder(std::string name, CellOptions const& options, std::size_t expected_rows);

    void add(std::string_view cell) {
        if (double number = 0; takes_plain_numbers_ && read_number(cell, decimal_, number) &&
                               std::abs(number) < 0x1p53) {
            column_.numbers.push_back(number);
        } else {
            add_any(cell);
        }
    }

    /// Call after the last cell. If true, add all the cells again.
    [[nodiscard]] bool start_again();

    [[nodiscard]] Column finish() &&;

    /// For a piece of a column: plain numbers, or else text, in which no value is recognised yet.
    [[nodiscard]] Column finish_as_spelt() &&;

private:
    enum class State { only_missing, numbers, text, needs_second_pass };

    [[nodiscard]] bool is_custom_mark(std::string_view cell) const;
    void add_any(std::string_view cell);
    bool add_number(std::string_view cell);
    void make_levels();

    Column column_;
    CellOptions const* options_;
    State state_ = State::only_missing;
    char decimal_;
    bool takes_plain_numbers_ = false;  ///< Whether a number needs no further check.
    TextIndex spellings_;
};

/// What `finish` adds to `finish_as_spelt`.
[[nodiscard]] Column with_values_recognised(Column column, CellOptions const& options);

/// Puts NaN in place of each value that `options` names as missing. A mark stands for its value, so
/// -999 also covers -999.0, and 9.96921e36 covers the nearest value of single precision.
void clear_marked_numbers(std::span<double> values, CellOptions const& options);

}  // namespace epitome
