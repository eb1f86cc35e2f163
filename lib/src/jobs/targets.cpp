#include "jobs/targets.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/text.hpp"
#include "epitome/table/categories.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t most_class_codes = 1000;

/// The number of distinct values, if they may be the codes of classes. Otherwise 0.
std::size_t count_class_codes(std::span<double const> values) {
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
    bool const may_be_codes =
        count <= few || (are_consecutive && count * least_class <= values.size());
    return count <= 2 || (are_whole && may_be_codes) ? count : 0;
}

/// Returns the number of values that were missing.
std::size_t fill_with_median(std::vector<double>& values) {
    auto const is_missing = [](double value) { return std::isnan(value); };
    std::size_t const missing = std::ranges::count_if(values, is_missing);
    if (missing > 0) {
        auto present = values;
        std::erase_if(present, is_missing);
        auto const middle = present.begin() + std::ssize(present) / 2;
        std::ranges::nth_element(present, middle);
        std::ranges::replace_if(values, is_missing, present.empty() ? 0 : *middle);
    }
    return missing;
}

}  // namespace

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
    auto column = column_at(table, position);
    if (column.fault && !is_categorical) {
        throw located(table, *column.fault);
    }
    if (!column.warning.empty() && !is_categorical) {
        warnings.push_back(column.warning + column.cure);
    }
    if (is_categorical || column.kind == Column::Kind::text) {
        auto const codes = categories_of(column).codes;
        targets_.push_back({{codes.begin(), codes.end()}, true});
        return;
    }
    auto& values = column.numbers;
    if (auto const infinite = std::ranges::find_if(values, [](double x) { return std::isinf(x); });
        infinite != values.end()) {
        throw located(table,
                      CellError(infinite - values.begin(),
                                fmt::format("the target {} is infinite", excerpt(column.name))));
    }
    if (std::size_t const missing = fill_with_median(values); missing > 0) {
        warnings.emplace_back(fmt::format(
            "the target {} is missing in {} rows, which are placed as if they had its median",
            excerpt(column.name), missing));
    }
    std::size_t const classes = count_class_codes(values);
    if (classes > 2) {
        targets_.push_back({values, true});
    }
    targets_.push_back({std::move(values), classes == 2});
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
