#include "arrow_columns.hpp"

#include <arrow/api.h>
#include <arrow/visit_array_inline.h>

#include <cmath>
#include <deque>
#include <limits>

#include "io/table_file.hpp"
#include "table/column_builder.hpp"

namespace epitome::io {
namespace {

/// What a stored 1 is worth, in seconds for a time. 0 if the type holds no values.
double unit_of(arrow::DataType const& type) {
    constexpr double seconds_per_day = 86400;
    switch (type.id()) {
        case arrow::Type::DATE32:
            return seconds_per_day;
        case arrow::Type::DATE64:
            return 1e-3;
        case arrow::Type::TIMESTAMP:
            return std::pow(1e-3, static_cast<arrow::TimestampType const&>(type).unit());
        case arrow::Type::HALF_FLOAT:
            return 0;
        default:
            return arrow::is_primitive(type.id()) && !arrow::is_interval(type.id()) ? 1 : 0;
    }
}

struct NumberCollector {
    double unit;
    std::vector<double>& numbers;

    template <class Array>
    arrow::Status Visit(Array const& array) {
        if constexpr (requires { static_cast<double>(array.Value(0)); }) {
            for (std::int64_t i = 0; i < array.length(); ++i) {
                numbers.push_back(array.IsNull(i) ? std::numeric_limits<double>::quiet_NaN()
                                                  : unit * static_cast<double>(array.Value(i)));
            }
        }
        return arrow::Status::OK();
    }
};

struct TextCollector {
    std::vector<std::string_view> cells;
    std::deque<std::string> spelt;

    arrow::Status Visit(arrow::DictionaryArray const& array) {
        auto own = std::exchange(cells, {});
        ARROW_RETURN_NOT_OK(arrow::VisitArrayInline(*array.dictionary(), this));
        for (std::int64_t i = 0; i < array.length(); ++i) {
            own.push_back(array.IsNull(i) ? "" : cells[array.GetValueIndex(i)]);
        }
        cells = std::move(own);
        return arrow::Status::OK();
    }

    template <class Array>
    arrow::Status Visit(Array const& array) {
        using Type = typename Array::TypeClass;
        for (std::int64_t i = 0; i < array.length(); ++i) {
            if (array.IsNull(i)) {
                cells.emplace_back();
            } else if constexpr (arrow::is_base_binary_type<Type>::value) {
                cells.push_back(array.GetView(i));
            } else if constexpr (arrow::is_integer_type<Type>::value) {
                cells.emplace_back(spelt.emplace_back(std::to_string(array.Value(i))));
            } else {
                ARROW_ASSIGN_OR_RAISE(auto const scalar, array.GetScalar(i));
                cells.emplace_back(spelt.emplace_back(scalar->ToString()));
            }
        }
        return arrow::Status::OK();
    }
};

template <class Collector>
void collect(arrow::ChunkedArray const& cells, Collector& collector) {
    for (auto const& chunk : cells.chunks()) {
        if (auto const status = arrow::VisitArrayInline(*chunk, &collector); !status.ok()) {
            throw InputError(status.message());
        }
    }
}

}  // namespace

Column column_of_arrow(arrow::ChunkedArray const& cells, CellOptions const& options) {
    auto const type = cells.type()->id();
    double const unit = unit_of(*cells.type());
    // A double would round long IDs.
    if (unit == 0 || options.stays_text || (options.keeps_spellings && arrow::is_integer(type))) {
        TextCollector text;
        collect(cells, text);
        return column_as_spelt(text.cells, options);
    }
    bool const is_date = arrow::is_date(type) || type == arrow::Type::TIMESTAMP;
    Column column{.kind = is_date ? Column::Kind::date : Column::Kind::number};
    column.numbers.reserve(cells.length());
    NumberCollector numbers{unit, column.numbers};
    collect(cells, numbers);
    if (!is_date) {
        clear_marked_numbers(column.numbers, options);
    }
    return column;
}

}  // namespace epitome::io
