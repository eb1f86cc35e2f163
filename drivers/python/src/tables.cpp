/// Columns, arrays and files as encoded tables.
#include "epitome/split/detail/categories.hpp"
#include "epitome/split/encoding.hpp"
#include "io/labels_file.hpp"
#include "io/table_file.hpp"
#include "io/table_options.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

template <class T>
void take_word(py::dict const& given, char const* key, T& field, T (*parse)(std::string_view)) {
    if (has(given, key)) {
        field = parse(std::string(py::str(given[key])));
    }
}

CellOptions cell_options_from(py::dict const& given) {
    CellOptions options;
    take(given, "missing", options.missing);
    take_word(given, "decimal", options.decimal, io::parse_decimal_mark);
    take_word(given, "dates", options.dates, io::parse_date_order);
    return options;
}

Selection selection_from(py::dict const& given) {
    Selection selection;
    take(given, "columns", selection.columns);
    take(given, "ignore", selection.ignore);
    take(given, "categorical", selection.categorical);
    take(given, "weights", selection.weights);
    take(given, "group", selection.group);
    take(given, "stratify", selection.stratify);
    return selection;
}

/// `given` has a name and one of: cells (strings), numbers, seconds.
Column column_from(py::dict const& given, CellOptions const& options) {
    auto name = given["name"].cast<std::string>();
    if (has(given, "cells")) {
        auto const cells = given["cells"].cast<std::vector<std::string>>();
        std::vector<std::string_view> const views(cells.begin(), cells.end());
        return without_gil([&] { return column_from_text(std::move(name), views, options); });
    }
    bool const is_date = has(given, "seconds");
    auto const values = given[is_date ? "seconds" : "numbers"].cast<Array<double>>();
    return {std::move(name),
            is_date ? Column::Kind::date : Column::Kind::number,
            {values.data(), values.data() + values.size()}};
}

EncodedTable encode_columns(py::iterable const& columns, py::dict const& options) {
    auto cell_options = cell_options_from(options);
    auto const selection = selection_from(options);
    Table table;
    for (auto const column : columns) {
        cell_options.keeps_spellings = column["name"].cast<std::string>() == selection.group;
        table.push_back(column_from(column.cast<py::dict>(), cell_options));
    }
    return without_gil([&] { return encode(table, selection); });
}

template <class T>
EncodedTable encode_matrix(py::array_t<T> const& matrix, py::dict const& options) {
    auto const cells = matrix.template unchecked<2>();
    auto const columns = static_cast<std::size_t>(cells.shape(1));
    auto const execution = interruptible(options);
    auto const read = [&](std::size_t first, std::span<double> values) {
        execution.on_progress(0);
        for (std::size_t at = 0, row = first; at < values.size(); ++row) {
            for (std::size_t column = 0; column < columns; ++column) {
                values[at++] = cells(row, column);
            }
        }
    };
    RowStream const stream{static_cast<std::size_t>(cells.shape(0)), columns, read};
    auto const selection = selection_from(options);
    return without_gil([&] { return encode(stream, selection); });
}

EncodedTable encode_file(std::string const& path, py::dict const& given) {
    io::ReadOptions options{.cells = cell_options_from(given)};
    take(given, "header", options.header);
    take(given, "skip_lines", options.skip_lines);
    take(given, "skip_footer", options.skip_footer);
    take_word(given, "separator", options.separator, io::parse_separator);
    return io::open_table(path, options)->encode(selection_from(given), interruptible(given));
}

py::list columns_of(EncodedTable const& table) {
    py::list columns;
    for (auto const& column : table.columns) {
        columns.append(py::dict("name"_a = text_of(column.name), "reading"_a = describe(column),
                                "is_date"_a = column.kind == Column::Kind::date,
                                "weight"_a = column.weight));
    }
    return columns;
}

py::list features_of(EncodedTable const& table) {
    py::list features;
    for (auto const& feature : table.features) {
        features.append(py::dict("column"_a = feature.column,
                                 "is_value"_a = feature.kind == Feature::Kind::value,
                                 "is_missing"_a = feature.kind == Feature::Kind::is_missing,
                                 "level"_a = text_of(feature.level), "mean"_a = feature.mean,
                                 "deviation"_a = feature.deviation));
    }
    return features;
}

}  // namespace

void bind_tables(py::module_& module) {
    py::class_<EncodedTable>(module, "EncodedTable")
        .def("rows", [](EncodedTable const& table) { return table.points.rows(); })
        .def("points",
             [](EncodedTable const& table) {
                 auto const& points = table.points;
                 return Array<float>({points.rows(), points.columns()}, points.values().data());
             })
        .def("columns", &columns_of)
        .def("features", &features_of)
        .def("warnings", [](EncodedTable const& table) { return texts_of(table.warnings); });
    module.def("encode_columns", &encode_columns);
    module.def("encode_matrix", &encode_matrix<double>);
    module.def("encode_matrix", &encode_matrix<float>);
    module.def("encode_file", &encode_file);
    module.def("parse_column_weight", &io::parse_column_weight);
    module.def("read_labels",
               [](std::string const& path, std::size_t rows, std::string const& column) {
                   auto const read = io::read_labels(path, rows, column);
                   return py::make_tuple(array_of<Part>(read.labels), texts_of(read.names),
                                         texts_of(read.warnings));
               });
    module.def("codes_of", [](py::dict const& column) {
        return array_of<std::int32_t>(
            detail::categories_of(column_from(column, {.keeps_spellings = true})).codes);
    });
}

}  // namespace epitome::python
