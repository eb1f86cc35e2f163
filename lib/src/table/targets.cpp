#include "table/targets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "core/key_index.hpp"
#include "core/text.hpp"
#include "sharing/combine.hpp"

namespace epitome::detail {
namespace {

/// The number of distinct values, if they may be the codes of classes. Otherwise 0.
std::size_t count_class_codes(std::span<double const> values, double median, std::size_t rows) {
    constexpr std::int32_t most_codes = 1000;
    constexpr std::size_t few = 32;
    constexpr std::size_t least_class = 5;
    KeyIndex index;
    for (double const value : values) {
        // Adding 0 turns -0 into 0.
        if (index.number_of(std::bit_cast<std::uint64_t>(
                std::isnan(value) ? median : value + 0.0)) >= most_codes) {
            return 0;
        }
    }
    std::size_t const count = index.keys().size();
    std::vector<double> distinct(count);
    std::ranges::transform(index.keys(), distinct.begin(), std::bit_cast<double, std::uint64_t>);
    std::ranges::sort(distinct);
    bool const are_whole =
        std::ranges::all_of(distinct, [](double x) { return x == std::floor(x); });
    bool const are_consecutive =
        count > 0 && *distinct.rbegin() - *distinct.begin() < static_cast<double>(count);
    bool const may_be_codes = count <= few || (are_consecutive && count * least_class <= rows);
    return count <= 2 || (are_whole && may_be_codes) ? count : 0;
}

/// What stands for a missing value. A long column's median is taken from every so many rows.
double median_of_target(TypedTable const& table, std::size_t column,
                        std::vector<Message>& warnings) {
    auto const& heading = table.cells(column).name;
    auto const name = excerpt(heading.empty() ? std::to_string(column + 1) : heading);
    std::size_t const stride = (table.rows() >> 17) | 1;
    std::vector<double> sample;
    std::vector<std::size_t> missing(1);
    table.for_each([&](Piece piece) {
        Slice const& cells = piece[column];
        for (std::size_t i = 0; i < cells.rows; ++i) {
            if (std::isinf(cells[i])) {
                throw CellError(cells.first + i, fmt::format("the target {} is infinite", name));
            }
            missing[0] += std::isnan(cells[i]) ? 1 : 0;
        }
        for (auto i = (stride - cells.first % stride) % stride; i < cells.rows; i += stride) {
            if (!std::isnan(cells[i])) {
                sample.push_back(cells[i]);
            }
        }
    });
    add_up(table.streaming().team, missing);
    if (missing[0] == 0) {
        return 0;
    }
    warnings.emplace_back(fmt::format(
        "the target {} is missing in {} rows, which are placed as if they had its median", name,
        missing[0]));
    join_lists(table.streaming().team, sample);
    auto const middle = sample.begin() + std::ssize(sample) / 2;
    std::ranges::nth_element(sample, middle);
    return sample.empty() ? 0 : *middle + 0.0;
}

}  // namespace

TargetCoder::TargetCoder(TypedTable const& table, std::vector<Message>& warnings) {
    for (std::size_t j = 0; j < table.roles().size(); ++j) {
        auto const& role = table.roles()[j];
        auto const& cells = table.cells(j);
        if (!role.is_target) {
            continue;
        }
        if (cells.fault && !role.is_categorical) {
            throw CellError(*cells.fault);
        }
        if (!cells.warning.empty() && !role.is_categorical) {
            warnings.push_back(cells.warning + cells.cure);
        }
        if (role.is_categorical || cells.kind == Column::Kind::text) {
            sources_.push_back({j, categories_of(cells).codes});
            targets_.push_back({{}, true});
            continue;
        }
        double const median = median_of_target(table, j, warnings);
        std::size_t const classes = count_class_codes(cells.numbers, median, table.rows());
        for (bool const has_classes :
             classes > 2 ? std::vector{true, false} : std::vector{classes == 2}) {
            sources_.push_back({j, {}, median});
            targets_.push_back({{}, has_classes});
        }
    }
}

void TargetCoder::write(Piece piece, std::span<std::vector<double>> values, std::size_t at) const {
    for (std::size_t t = 0; t < sources_.size(); ++t) {
        auto const& [column, codes, median] = sources_[t];
        Slice const& cells = piece[column];
        for (std::size_t i = 0; i < cells.rows; ++i) {
            double const value = codes.empty() ? cells[i] : codes[cells.cell(i)];
            values[t][at + i] = std::isnan(value) ? median : value;
        }
    }
}

}  // namespace epitome::detail
