#include "table/column_builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/names.hpp"
#include "core/short_number.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "core/vectorised.hpp"
#include "epitome/table/spelling.hpp"
#include "table/typing.hpp"

namespace epitome {

namespace {

/// NaN stands for each cell that is no short number.
EPITOME_VECTORISED void read_short_numbers(std::span<std::string_view const> cells, char decimal,
                                           double* values) {
    std::array<std::uint64_t, 128> digits;
    for (std::size_t first = 0; first < cells.size(); first += digits.size()) {
        std::size_t const count = std::min(digits.size(), cells.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            auto const cell = detail::short_cell(cells[first + i]);
            digits[i] = cell.digits;
            values[first + i] = cell.sign;
        }
        for (std::size_t i = 0; i < count; ++i) {
            values[first + i] = value_of(detail::ShortCell{digits[i], values[first + i]}, decimal);
        }
    }
}

}  // namespace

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

void ColumnBuilder::add(std::span<std::string_view const> cells) {
    std::size_t const earlier = column_.numbers.size();
    if (state_ == State::numbers && !add_numbers(cells)) {
        bool const were_missing = std::ranges::all_of(std::span(column_.numbers).first(earlier),
                                                      [](double x) { return std::isnan(x); });
        column_.codes.reserve(column_.numbers.capacity());
        column_.codes.assign(earlier, Column::missing_code);
        column_.numbers = std::vector<double>();
        state_ = were_missing ? State::text : State::needs_second_pass;
    }
    if (state_ == State::text) {
        spellings_.add_numbers(cells, column_.codes);
    }
}

inline bool ColumnBuilder::is_custom_mark(std::string_view cell) const {
    return std::ranges::any_of(options_->missing, [&](auto const& mark) { return mark == cell; });
}

bool ColumnBuilder::add_numbers(std::span<std::string_view const> cells) {
    column_.numbers.resize(column_.numbers.size() + cells.size());
    auto const values = std::span(column_.numbers).last(cells.size());
    read_short_numbers(cells, decimal_, values.data());
    bool const has_marks = !options_->missing.empty();
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (has_marks && is_custom_mark(cells[i])) {
            values[i] = std::numeric_limits<double>::quiet_NaN();
        } else if (std::isnan(values[i]) && (!read_number(cells[i], decimal_, values[i]) ||
                                             detail::is_long_integer(cells[i], values[i]))) {
            values[i] = std::numeric_limits<double>::quiet_NaN();
            if (!is_missing_mark(cells[i])) {
                return false;
            }
        }
    }
    return true;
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

Column column_as_spelt(std::span<std::string_view const> cells, CellOptions const& options) {
    ColumnBuilder builder({}, options, cells.size());
    std::array<std::string_view, 256> bare;
    do {
        for (std::size_t first = 0; first < cells.size(); first += bare.size()) {
            auto const some = cells.subspan(first, std::min(bare.size(), cells.size() - first));
            builder.add({bare.begin(), std::ranges::transform(some, bare.begin(), trimmed).out});
        }
    } while (builder.start_again());
    return std::move(builder).finish_as_spelt();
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
    auto column = column_as_spelt(cells, options);
    column.name = std::move(name);
    return with_values_recognised(std::move(column), options);
}

}  // namespace epitome
