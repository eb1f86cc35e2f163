#include "epitome/split/detail/column_builder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "epitome/core/detail/names.hpp"
#include "epitome/core/detail/text.hpp"
#include "epitome/split/detail/spelling.hpp"
#include "table/typing.hpp"

namespace epitome {
namespace detail {

ColumnBuilder::ColumnBuilder(std::string name, CellOptions const& options,
                             std::size_t expected_rows)
    : column_{.name = std::move(name)}, options_(&options) {
    column_.numbers.reserve(expected_rows);
}

void ColumnBuilder::add(std::string_view cell) {
    if (state_ == State::only_missing || state_ == State::numbers) {
        if (add_number(cell)) {
            return;
        }
        column_.codes.reserve(column_.numbers.capacity());
        column_.codes.assign(column_.numbers.size(), Column::missing_code);
        column_.numbers = std::vector<double>();
        state_ = state_ == State::numbers ? State::needs_second_pass : State::text;
    }
    if (state_ == State::text) {
        column_.codes.push_back(code_of(cell));
    }
}

bool ColumnBuilder::is_custom_mark(std::string_view cell) const {
    return std::ranges::find(options_->missing, cell) != options_->missing.end();
}

bool ColumnBuilder::add_number(std::string_view cell) {
    bool const is_marked = is_custom_mark(cell);
    auto const number = parse_number(cell, options_->decimal == ',' ? ',' : '.');
    if (number && !is_marked && !is_long_integer(cell, *number)) {
        column_.numbers.push_back(*number);
        state_ = std::isnan(*number) ? state_ : State::numbers;
        return true;
    }
    if (is_marked || is_missing_mark(cell)) {
        column_.numbers.push_back(std::numeric_limits<double>::quiet_NaN());
        return true;
    }
    return false;
}

std::int32_t ColumnBuilder::code_of(std::string_view cell) {
    if (auto const known = codes_.find(cell); known != codes_.end()) {
        return known->second;
    }
    auto code = static_cast<std::int32_t>(column_.levels.size());
    bool const is_truth_value = same_name(cell, "true") || same_name(cell, "false");
    if (is_missing_mark(cell) || is_custom_mark(cell)) {
        code = Column::missing_code;
    } else if (is_truth_value && lower_case(cell) != cell) {
        code = code_of(lower_case(cell));
    } else {
        column_.levels.emplace_back(cell);
    }
    codes_.emplace(cell, code);
    return code;
}

bool ColumnBuilder::start_again() {
    if (state_ != State::needs_second_pass) {
        return false;
    }
    column_.codes.clear();
    state_ = State::text;
    return true;
}

Column ColumnBuilder::finish() && {
    if (state_ == State::text) {
        codes_.clear();
        column_.kind = Column::Kind::text;
        recognise_values(column_, *options_);
    }
    return std::move(column_);
}

}  // namespace detail

Column column_from_text(std::string name, std::span<std::string_view const> cells,
                        CellOptions const& options) {
    detail::ColumnBuilder builder(std::move(name), options, cells.size());
    do {
        for (auto const cell : cells) {
            builder.add(detail::trimmed(cell));
        }
    } while (builder.start_again());
    return std::move(builder).finish();
}

}  // namespace epitome
