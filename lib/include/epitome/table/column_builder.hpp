#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "epitome/table/table.hpp"
#include "epitome/table/text_index.hpp"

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

    void add(std::string_view cell);

    /// Call after the last cell. If true, add all the cells again.
    [[nodiscard]] bool start_again();

    [[nodiscard]] Column finish() &&;

private:
    enum class State { only_missing, numbers, text, needs_second_pass };

    [[nodiscard]] bool is_custom_mark(std::string_view cell) const;
    bool add_number(std::string_view cell);
    void make_levels();
    void clear_marked_numbers();

    Column column_;
    CellOptions const* options_;
    State state_ = State::only_missing;
    TextIndex spellings_;
};

}  // namespace epitome
