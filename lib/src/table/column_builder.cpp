#include "table/column_builder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/names.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "epitome/table/spelling.hpp"
#include "table/typing.hpp"

namespace epitome {

ColumnBuilder::ColumnBuilder(std::string name, CellOptions const& options,
                             std::size_t expected_rows)
    : column_{.name = std::move(name)},
      options_(&options),
      decimal_(options.decimal == ',' ? ',' : '.') {
    if (options.keeps_spellings || options.stays_text) {
        state_ = State::text;
    } else {
        column_.numbers.reserve(expected_rows);
    }
}

void ColumnBuilder::add_any(std::string_view cell) {
    if (state_ == State::only_missing || state_ == State::numbers) {
        bool const is_number = add_number(cell);
        takes_plain_numbers_ = is_number && state_ == State::numbers && options_->missing.empty();
        if (is_number) {
            return;
        }
        column_.codes.reserve(column_.numbers.capacity());
        column_.codes.assign(column_.numbers.size(), Column::missing_code);
        column_.numbers = std::vector<double>();
        state_ = state_ == State::numbers ? State::needs_second_pass : State::text;
    }
    if (state_ == State::text) {
        column_.codes.push_back(spellings_.number_of(cell));
    }
}

inline bool ColumnBuilder::is_custom_mark(std::string_view cell) const {
    return std::ranges::any_of(options_->missing, [&](auto const& mark) { return mark == cell; });
}

inline bool ColumnBuilder::add_number(std::string_view cell) {
    bool const is_marked = !options_->missing.empty() && is_custom_mark(cell);
    double number = 0;
    if (!is_marked && read_number(cell, decimal_, number) &&
        !detail::is_long_integer(cell, number)) {
        column_.numbers.push_back(number);
        state_ = std::isnan(number) ? state_ : State::numbers;
        return true;
    }
    if (is_marked || is_missing_mark(cell)) {
        column_.numbers.push_back(std::numeric_limits<double>::quiet_NaN());
        return true;
    }
    return false;
}

/// Drops the marks of missing cells from the spellings. Merges TRUE, True and true, and the
/// composed and decomposed forms of a word, but leaves those of an ID as they are.
void ColumnBuilder::make_levels() {
    auto& levels = column_.levels = std::move(spellings_).release();
    std::vector<std::int32_t> code_of(levels.size(), Column::missing_code);
    bool is_respelt = false;
    std::int32_t kept = 0;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        auto spelling = std::move(levels[i]);
        if (is_missing_mark(spelling) || is_custom_mark(spelling)) {
            continue;
        }
        if (same_name(spelling, "true") || same_name(spelling, "false")) {
            spelling = lower_case(spelling);
            is_respelt = true;
        } else if (!options_->stays_text && !is_ascii(spelling)) {
            spelling = composed(spelling);
            is_respelt = true;
        }
        code_of[i] = kept;
        levels[kept++] = std::move(spelling);
    }
    levels.resize(kept);
    if (is_respelt) {
        TextIndex distinct;
        for (auto& code : code_of) {
            code = code == Column::missing_code ? code : distinct.number_of(levels[code]);
        }
        levels = std::move(distinct).release();
    }
    for (auto& code : column_.codes) {
        code = code == Column::missing_code ? code : code_of[code];
    }
}

void clear_marked_numbers(std::span<double> values, CellOptions const& options) {
    for (auto const& mark : options.missing) {
        auto const [point, comma, unit] = number_readings(mark);
        auto const value = comma && (options.decimal == ',' || !point) ? comma : point;
        if (!value || !unit.empty() || detail::is_long_integer(mark, *value)) {
            continue;
        }
        // An ID or a count that is merely near an integer mark must stay.
        bool const may_be_rounded =
            !parse_integer(mark) && std::abs(*value) <= std::numeric_limits<float>::max();
        double const narrowed = may_be_rounded ? static_cast<float>(*value) : *value;
        std::ranges::replace_if(
            values, [&](double number) { return number == *value || number == narrowed; },
            std::numeric_limits<double>::quiet_NaN());
    }
}

bool ColumnBuilder::start_again() {
    if (state_ != State::needs_second_pass) {
        return false;
    }
    column_.codes.clear();
    state_ = State::text;
    return true;
}

Column ColumnBuilder::finish_as_spelt() && {
    if (state_ == State::text) {
        make_levels();
        column_.kind = Column::Kind::text;
    }
    detail::clear_marked_cells(column_, *options_);
    return std::move(column_);
}

Column ColumnBuilder::finish() && {
    auto const& options = *options_;
    return with_values_recognised(std::move(*this).finish_as_spelt(), options);
}

Column with_values_recognised(Column column, CellOptions const& options) {
    if (column.kind == Column::Kind::text && !options.stays_text) {
        detail::recognise_values(column, options);
        detail::clear_marked_cells(column, options);
    }
    return column;
}

Column column_from_text(std::string name, std::span<std::string_view const> cells,
                        CellOptions const& options) {
    ColumnBuilder builder(std::move(name), options, cells.size());
    do {
        for (auto const cell : cells) {
            builder.add(trimmed(cell));
        }
    } while (builder.start_again());
    return std::move(builder).finish();
}

}  // namespace epitome
