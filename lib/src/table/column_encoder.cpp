#include "table/column_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/vectorised.hpp"
#include "epitome/split/columns.hpp"

namespace epitome::detail {
namespace {

using Use = ColumnReport::Use;

constexpr std::size_t most_levels = 256;
constexpr std::size_t most_levels_on_request = 4096;

/// Whether text mostly names single rows, as an ID or a remark does.
bool identifies_rows(std::size_t levels, std::size_t cells) {
    return (levels == cells && levels >= 4) || (levels > 20 && 2 * levels > cells);
}

/// Counts a text column's levels in use and its missing cells, which takes no sorting.
void count_cells(Column const& column, CellCounts const& counts, ColumnReport& report) {
    std::vector<char> is_used(column.levels.size());
    for (std::size_t row = 0; row < column.codes.size(); ++row) {
        if (auto const code = column.codes[row]; code == Column::missing_code) {
            report.missing += counts.copies.empty() ? 1 : counts.copies[row];
        } else if (std::exchange(is_used[code], 1) == 0) {
            ++report.levels;
        }
    }
    report.levels = std::max(report.levels, counts.levels);
}

/// NaN counts as one.
EPITOME_VECTORISED std::size_t count_fractions(std::span<double const> values) {
    std::size_t count = 0;
    for (double const value : values) {
        count += value != std::floor(value) ? 1 : 0;
    }
    return count;
}

}  // namespace

ColumnEncoder::ColumnEncoder(Column const& column, std::size_t index, Role const& role,
                             std::size_t rows, CellCounts const& counts)
    : index_(index),
      rows_(rows),
      may_be_faulty_(role.may_be_faulty),
      report_{.name = column.name.empty() ? std::to_string(index + 1) : column.name,
              .kind = role.is_categorical ? Column::Kind::text : column.kind,
              .weight = role.weight} {
    // pandas calls an unnamed column "Unnamed: 0" once it has read it.
    numbers_.may_be_index =
        (index == 0 && column.name.empty()) || column.name.starts_with("Unnamed: 0");
    if (role.is_apart) {
        report_.use = Use::apart;
    } else if (role.is_target) {
        report_.use = Use::target;
    } else if (!role.is_feature) {
        report_.use = role.is_group ? Use::group : Use::ignored;
    } else if (column.fault && !role.is_categorical) {
        if (!may_be_faulty_) {
            throw CellError(column.fault->row(),
                            column.fault->problem() + ", or give the column to " +
                                mention("categorical") + " or " + mention("ignore"));
        }
        report_.use = Use::faulty;
    }
    examine_categories(column, role, counts);
}

void ColumnEncoder::examine_categories(Column const& column, Role const& role,
                                       CellCounts const& counts) {
    if (column.kind == Column::Kind::text) {
        count_cells(column, counts, report_);
    }
    if (report_.use == Use::used && !role.is_categorical) {
        if (identifies_rows(report_.levels, rows_ - report_.missing)) {
            report_.use = Use::identifier;
        } else if (report_.levels > most_levels) {
            report_.use = Use::many_levels;
        }
    }
    bool const gets_indicators = report_.use == Use::used && report_.kind == Column::Kind::text;
    if (gets_indicators || role.sorts_rows()) {
        categories_ = categories_of(column);
        for (std::size_t row = 0; row < counts.copies.size(); ++row) {
            categories_.counts[categories_.codes[row]] += counts.copies[row] - 1;
        }
        report_.levels = std::max(categories_.levels(), counts.levels);
        report_.missing = categories_.missing();
    }
    if (gets_indicators && report_.levels > most_levels_on_request) {
        throw InputError(
            fmt::format("column {} has {} distinct values; a categorical one may have {}",
                        excerpt(report_.name), report_.levels, most_levels_on_request));
    }
}

bool ColumnEncoder::takes_numbers() const {
    return report_.use == Use::used && report_.kind != Column::Kind::text;
}

void ColumnEncoder::survey(Slice slice) {
    if (!takes_numbers()) {
        return;
    }
    numbers_.extremes.note(slice.numbers(), slice.first);
    if (numbers_.has_infinity() && !may_be_faulty_) {
        auto const cells = slice.numbers();
        auto const infinite = std::ranges::find_if(cells, [](double x) { return std::isinf(x); });
        throw CellError(slice.first + (infinite - cells.begin()),
                        fmt::format("column {}: the value is infinite. Correct it, make it a "
                                    "missing cell, or give the column to ",
                                    excerpt(report_.name)) +
                            mention("ignore"));
    }
    if (numbers_.are_whole) {
        numbers_.are_whole = count_fractions(slice.numbers()) == 0;
        numbers_.rise =
            numbers_.rise && std::ranges::adjacent_find(slice.numbers(), std::greater_equal()) ==
                                 slice.numbers().end();
    }
}

bool ColumnEncoder::counts_rows() const {
    constexpr std::size_t fewest_rows = 20;  // Fewer can be consecutive by chance.
    auto summary = numbers_.summary;
    auto const rows = static_cast<double>(rows_);
    if (!takes_numbers() || report_.kind != Column::Kind::number || !numbers_.are_whole ||
        numbers_.has_infinity() || numbers_.may_be_index || rows_ < fewest_rows ||
        summary.range() < rows - 1 || summary.range() > 2 * rows) {
        return false;
    }
    summary.finish(rows_);
    // No other list of this range is at all likely to have a permutation's mean and variance.
    constexpr double rounding = 1e-10;
    double const variance = 12 * std::pow(summary.deviation(), 2) / (rows * rows - 1);
    return numbers_.rise ||
           (summary.range() == rows - 1 && std::abs(summary.mean_position() - 0.5) < rounding &&
            std::abs(variance - 1) < rounding);
}

void ColumnEncoder::accumulate(Slice slice) {
    if (takes_numbers() && !numbers_.has_infinity() && numbers_.summary.varies()) {
        numbers_.summary.add(slice.numbers());
    }
}

std::optional<Extremes::Cell> ColumnEncoder::outlier() const {
    constexpr std::size_t fewest_values = 10;  // Fewer do not show what is usual.
    bool const can_tell = takes_numbers() && report_.kind == Column::Kind::number &&
                          rows_ - report_.missing >= fewest_values;
    return can_tell ? numbers_.extremes.outlier() : std::nullopt;
}

void ColumnEncoder::plan(bool as_code) {
    report_.use = numbers_.has_infinity() ? Use::faulty : report_.use;
    if (report_.kind == Column::Kind::number && takes_numbers() && numbers_.may_be_index &&
        numbers_.are_whole) {
        report_.use = Use::index;
    }
    if (report_.use != Use::used) {
        return;
    }
    if (takes_numbers()) {
        report_.missing = rows_ - numbers_.extremes.count();
        if (numbers_.summary.varies()) {
            numbers_.summary.finish(rows_);
            features_.push_back({.column = index_,
                                 .mean = numbers_.summary.mean(),
                                 .deviation = numbers_.summary.deviation()});
        }
        signature_ = {numbers_.summary.mean_position(), numbers_.summary.position_deviation()};
    }
    add_indicator(Feature::Kind::is_missing, {}, report_.missing);
    if (!takes_numbers()) {
        for (auto code = categories_.counts.size() - report_.levels;
             code < categories_.counts.size(); ++code) {
            add_indicator(Feature::Kind::is_level, categories_.names[code],
                          categories_.counts[code]);
        }
    }
    if (as_code) {
        features_ = {{.column = index_, .kind = Feature::Kind::level_code}};
    }
    report_.features = features_.size();
    if (features_.empty()) {
        report_.use = report_.missing == rows_ ? Use::empty : Use::constant;
    }
}

void ColumnEncoder::add_indicator(Feature::Kind kind, std::string level, std::size_t count) {
    if (count == 0 || count == rows_) {
        return;
    }
    double const share = static_cast<double>(count) / static_cast<double>(rows_);
    double const deviation = std::sqrt(share * (1 - share));
    features_.push_back({index_, kind, std::move(level), share, deviation});
    indicators_.push_back({static_cast<float>(report_.weight * -share / deviation),
                           static_cast<float>(report_.weight * (1 - share) / deviation)});
    signature_.push_back(static_cast<double>(count));
}

void ColumnEncoder::write(Slice slice, RowBatch& batch, std::size_t at,
                          std::size_t first_feature) const {
    auto& points = batch.own_points;
    auto* const fingerprints = &batch.fingerprints[at];
    std::uint64_t const factor = derive_key(0, first_feature) | 1;
    if (!takes_numbers()) {
        bool const as_code = features_.front().kind == Feature::Kind::level_code;
        for (std::size_t j = 0; !as_code && j < indicators_.size(); ++j) {
            for (std::size_t i = 0; i < slice.rows; ++i) {
                points(at + i, first_feature + j) = indicators_[j].off;
            }
        }
        for (std::size_t i = 0; i < slice.rows; ++i) {
            auto const code = categories_.codes[slice.cell(i)];
            points(at + i, first_feature + (as_code ? 0 : code)) =
                as_code ? static_cast<float>(code) * LevelColumn::step : indicators_[code].on;
            fingerprints[i] += factor * hash_of_cell(code);
        }
        return;
    }
    add_hashes(slice.numbers(), factor, fingerprints);
    if (numbers_.summary.varies()) {
        numbers_.summary.standardise(slice.numbers(), report_.weight, &points(at, first_feature),
                                     points.columns());
    }
    for (auto const& [off, on] : indicators_) {
        for (std::size_t i = 0; i < slice.rows; ++i) {
            points(at + i, first_feature + features_.size() - 1) = std::isnan(slice[i]) ? on : off;
        }
    }
}

}  // namespace epitome::detail
