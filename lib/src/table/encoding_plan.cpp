#include "table/encoding_plan.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"

namespace epitome::detail {
namespace {

/// Appends the features to `encoded`, and returns where each column's start.
std::vector<std::size_t> lay_out(std::span<ColumnEncoder const> encoders, EncodedTable& encoded) {
    std::vector<std::size_t> order(encoders.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t j) -> auto const& { return encoders[j].signature(); });
    std::vector<std::size_t> starts(encoders.size());
    for (auto const j : order) {
        starts[j] = encoded.features.size();
        std::ranges::copy(encoders[j].features(), std::back_inserter(encoded.features));
    }
    return starts;
}

/// They would make all rows differ, and so hide copies. A table of nothing else keeps them.
void leave_out_running_numbers(std::span<ColumnEncoder> encoders, std::span<Role const> roles) {
    auto const is_other_feature = [](ColumnEncoder const& encoder) {
        return encoder.report().use == ColumnReport::Use::used && !encoder.counts_rows();
    };
    for (std::size_t j = 0; j < encoders.size(); ++j) {
        if (!roles[j].is_named && encoders[j].counts_rows() &&
            std::ranges::any_of(encoders, is_other_feature)) {
            encoders[j].leave_out(ColumnReport::Use::running_number);
        }
    }
}

void warn_of_cells(ColumnEncoder const& encoder, Column const& column, Role const& role,
                   std::vector<Message>& warnings) {
    auto const& report = encoder.report();
    bool const is_text = column.kind == Column::Kind::text;
    if (((role.is_feature && !role.is_categorical) || (role.is_group && !is_text)) &&
        !column.warning.empty()) {
        warnings.push_back(column.warning + column.cure);
    }
    if (report.use == ColumnReport::Use::faulty) {
        warnings.push_back(
            fmt::format("column {} has no bearing on the split: ", excerpt(report.name)) +
            (column.fault ? column.fault->message() : "a value is infinite"));
    }
    if (is_text) {
        if (auto warning = letter_case_warning(report.name, encoder.categories().names)) {
            warnings.emplace_back(*std::move(warning));
        }
    }
    if (role.is_group && !role.frees_blanks && report.missing > 1) {
        warnings.emplace_back(fmt::format("the {} rows without a {} count as one group. To let "
                                          "each go to any part, give ",
                                          report.missing, excerpt(report.name)) +
                              mention("blank-groups", "free"));
    }
}

/// Names the first column that one far value flattens. A fill value is usually the same in all.
void warn_of_outlier(std::span<ColumnEncoder const> encoders, std::vector<Message>& warnings) {
    auto const has_outlier = [](ColumnEncoder const& encoder) {
        return encoder.outlier().has_value();
    };
    auto const first = std::ranges::find_if(encoders, has_outlier);
    if (first == encoders.end()) {
        return;
    }
    auto const [value, row] = *first->outlier();
    auto const others = std::count_if(first + 1, encoders.end(), has_outlier);
    warnings.push_back(
        fmt::format("row {}, column {}: {} lies far from the other values, whose "
                    "differences then count for little{}. "
                    "If it marks a missing value, give ",
                    row + 1, excerpt(first->report().name), value,
                    others > 0 ? fmt::format(" (likewise in {} more columns)", others) : "") +
        mention("missing", fmt::format("{}", value)));
}

}  // namespace

void check_table_size(std::size_t rows, std::size_t columns) {
    constexpr std::size_t most_rows = std::numeric_limits<std::int32_t>::max();
    constexpr std::size_t most_columns = 1'000'000;
    if (rows == 0 || columns == 0) {
        throw InputError(rows == 0 ? "the table has no rows" : "the table has no columns");
    }
    if (rows > most_rows || columns > most_columns) {
        throw InputError(
            fmt::format("the table has {} rows and {} columns; the limits are {} and {}", rows,
                        columns, most_rows, most_columns));
    }
}

std::vector<bool> columns_worth_coding(std::span<ColumnReport const> columns, std::size_t rows) {
    constexpr std::size_t few_levels = 16;
    constexpr std::size_t most_cells = std::size_t{1} << 25;
    std::vector<bool> has_many;
    std::size_t indicators = 0;
    for (auto const& column : columns) {
        has_many.push_back(column.use == ColumnReport::Use::used &&
                           column.kind == Column::Kind::text && column.levels > few_levels);
        indicators += has_many.back() ? column.levels : 0;
    }
    return indicators * rows > most_cells ? has_many : std::vector<bool>(columns.size());
}

std::vector<std::size_t> plan_encoding(std::span<ColumnEncoder> encoders, TypedTable const& table,
                                       Selection const& selection, EncodedTable& encoded,
                                       std::vector<Message>& warnings) {
    if (!selection.keeps_running_numbers) {
        leave_out_running_numbers(encoders, table.roles());
    }
    encoded.columns.resize(encoders.size());
    std::ranges::transform(encoders, encoded.columns.begin(), &ColumnEncoder::report);
    auto const as_codes = columns_worth_coding(encoded.columns, table.rows());
    for (std::size_t j = 0; j < encoders.size(); ++j) {
        encoders[j].plan(as_codes[j] && selection.keeps_level_codes && !selection.uses_cosine);
        encoded.columns[j] = encoders[j].report();
        warn_of_cells(encoders[j], table.cells(j), table.roles()[j], warnings);
    }
    warn_of_outlier(encoders, warnings);
    return lay_out(encoders, encoded);
}

}  // namespace epitome::detail
