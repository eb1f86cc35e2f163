#include "split/job/targets.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "table/categories.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t most_class_codes = 1000;

/// The number of distinct values, if they may be the codes of classes. Otherwise 0.
std::size_t count_class_codes(std::span<double const> values, std::size_t rows) {
    constexpr std::size_t few = 32;
    constexpr std::size_t least_class = 5;
    std::set<double> distinct;
    for (double const value : values) {
        distinct.insert(value);
        if (distinct.size() > most_class_codes) {
            return 0;
        }
    }
    std::size_t const count = distinct.size();
    bool const are_whole =
        std::ranges::all_of(distinct, [](double x) { return x == std::floor(x); });
    bool const are_consecutive =
        count > 0 && *distinct.rbegin() - *distinct.begin() < static_cast<double>(count);
    bool const may_be_codes = count <= few || (are_consecutive && count * least_class <= rows);
    return count <= 2 || (are_whole && may_be_codes) ? count : 0;
}

}  // namespace

bool holds_categories(Column const& column, bool is_categorical, std::vector<Message>& warnings) {
    if (column.fault && !is_categorical) {
        throw CellError(*column.fault);
    }
    if (!column.warning.empty() && !is_categorical) {
        warnings.push_back(column.warning + column.cure);
    }
    return is_categorical || column.kind == Column::Kind::text;
}

std::vector<bool> readings_of_target(std::span<double const> values, std::size_t rows) {
    std::size_t const classes = count_class_codes(values, rows);
    return classes > 2 ? std::vector{true, false} : std::vector{classes == 2};
}

std::size_t stride_for_median(std::size_t rows) {
    return (rows >> 17) | 1;
}

double median_of(std::vector<double> values) {
    auto const middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? 0 : *middle + 0.0;
}

CellError infinite_target(std::size_t row, std::string const& name) {
    return {row, fmt::format("the target {} is infinite", excerpt(name))};
}

std::string missing_target_warning(std::string const& name, std::size_t rows) {
    return fmt::format(
        "the target {} is missing in {} rows, which are placed as if they had its median",
        excerpt(name), rows);
}

Targets::Targets(SplitRequest const& request, std::vector<Message>& warnings) {
    if (!request.selection.target.empty()) {
        auto const headings = headings_of(request.table);
        std::vector<std::size_t> categorical;
        std::vector<std::size_t> named;
        try {
            categorical = find_listed_columns(headings, request.selection.categorical);
            named = find_listed_columns(headings, request.selection.target);
        } catch (InputError const& error) {
            throw InputError({request.table.name}, error.message());
        }
        for (std::size_t const position : std::set(named.begin(), named.end())) {
            add(request.table, position, std::ranges::count(categorical, position) > 0, warnings);
        }
    }
    std::size_t const given = headings_of(request.target_table).size();
    if (given > 0 && request.target_table.rows() != request.table.rows()) {
        throw InputError(fmt::format("the target has {} values, but the table has {} rows",
                                     request.target_table.rows(), request.table.rows()));
    }
    // The models take no more columns than this, and a table of tags can have thousands.
    constexpr std::size_t most_targets = 64;
    for (std::size_t position = 0; position < std::min(given, most_targets); ++position) {
        add(request.target_table, position, false, warnings);
    }
}

void Targets::add(NamedTable const& table, std::size_t position, bool is_categorical,
                  std::vector<Message>& warnings) {
    try {
        add(column_at(table, position), is_categorical, warnings);
    } catch (CellError const& error) {
        throw located(table, error);
    }
}

void Targets::add(Column column, bool is_categorical, std::vector<Message>& warnings) {
    if (holds_categories(column, is_categorical, warnings)) {
        auto const codes = categories_of(column).codes;
        targets_.push_back({{codes.begin(), codes.end()}, true});
        return;
    }
    auto& values = column.numbers;
    if (auto const infinite = std::ranges::find_if(values, [](double x) { return std::isinf(x); });
        infinite != values.end()) {
        throw infinite_target(infinite - values.begin(), column.name);
    }
    auto const is_missing = [](double value) { return std::isnan(value); };
    if (std::size_t const missing = std::ranges::count_if(values, is_missing); missing > 0) {
        warnings.emplace_back(missing_target_warning(column.name, missing));
        std::vector<double> sample;
        for (std::size_t row = 0; row < values.size(); row += stride_for_median(values.size())) {
            sample.push_back(values[row]);
        }
        std::erase_if(sample, is_missing);
        std::ranges::replace_if(values, is_missing, median_of(std::move(sample)));
    }
    for (bool const has_classes : readings_of_target(values, values.size())) {
        targets_.push_back({values, has_classes});
    }
}

std::vector<Target> Targets::views() const {
    std::vector<Target> views;
    views.reserve(targets_.size());
    for (auto const& [values, has_classes] : targets_) {
        views.push_back({values, has_classes});
    }
    return views;
}

}  // namespace epitome::detail
