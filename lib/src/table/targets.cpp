#include "table/targets.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <bit>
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

struct TargetSurvey {
    std::vector<double> sample;
    std::size_t missing = 0;

    auto fields() { return std::tie(sample, missing); }
    void merge(TargetSurvey const& other) {
        sample.insert(sample.end(), other.sample.begin(), other.sample.end());
        missing += other.missing;
    }
};

/// What stands for a missing value. A long column's median is taken from every so many rows.
double median_of_target(TypedTable const& table, std::size_t column,
                        std::vector<Message>& warnings) {
    auto const& heading = table.cells(column).name;
    auto const name = excerpt(heading.empty() ? std::to_string(column + 1) : heading);
    std::size_t const stride = (table.rows() >> 17) | 1;
    TargetSurvey survey;
    table.for_each([&](Piece piece) {
        Slice const& cells = piece[column];
        for (std::size_t i = 0; i < cells.rows; ++i) {
            if (std::isinf(cells[i])) {
                throw CellError(cells.first + i, fmt::format("the target {} is infinite", name));
            }
            survey.missing += std::isnan(cells[i]) ? 1 : 0;
        }
        for (auto i = (stride - cells.first % stride) % stride; i < cells.rows; i += stride) {
            if (!std::isnan(cells[i])) {
                survey.sample.push_back(cells[i]);
            }
        }
    });
    combine(table.streaming().team, survey);
    if (survey.missing == 0) {
        return 0;
    }
    warnings.emplace_back(fmt::format(
        "the target {} is missing in {} rows, which are placed as if they had its median", name,
        survey.missing));
    auto const middle = survey.sample.begin() + std::ssize(survey.sample) / 2;
    std::ranges::nth_element(survey.sample, middle);
    return survey.sample.empty() ? 0 : *middle + 0.0;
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
