/// Columns, arrays and files as the tables that jobs take.
#include "epitome/jobs/table_options.hpp"
#include "io/labels_file.hpp"
#include "io/table_file.hpp"
#include "support.hpp"
#include "table/categories.hpp"
#include "table/strata.hpp"

namespace epitome::python {
namespace {

/// `given` has a name and one of: cells (strings), numbers, seconds.
Column column_from(py::dict const& given, CellOptions const& options) {
    auto name = given["name"].cast<std::string>();
    if (has(given, "cells")) {
        // The list keeps its strings alive, and no other thread has it.
        std::vector<std::string_view> views;
        views.reserve(py::len(given["cells"]));
        try {
            for (auto const cell : given["cells"]) {
                views.push_back(cell.cast<std::string_view>());
            }
        } catch (py::cast_error const&) {
            throw CellError(views.size(), "column '" + name + "': the text is not valid Unicode");
        }
        return without_gil([&] { return column_from_text(std::move(name), views, options); });
    }
    bool const is_date = has(given, "seconds");
    auto const values = given[is_date ? "seconds" : "numbers"].cast<Array<double>>();
    return {std::move(name),
            is_date ? Column::Kind::date : Column::Kind::number,
            {values.data(), values.data() + values.size()}};
}

/// `columns` yields them one by one, so that Python's copies need not all exist at once.
NamedTable table_of_columns(py::iterable const& columns, py::dict const& given) {
    CellOptions cells;
    Selection selection;
    set_options(given, options_of(cells) + options_of(selection));
    Table headings;
    for (auto const name : given["headings"]) {
        headings.push_back({name.cast<std::string>()});
    }
    auto const options = cell_options_for(headings, selection, cells);
    Table table;
    for (auto const column : columns) {
        table.push_back(column_from(column.cast<py::dict>(),
                                    options.at(column["position"].cast<std::size_t>())));
    }
    return {.content = std::move(table)};
}

template <class T>
NamedTable table_of_matrix(py::array_t<T> const& matrix) {
    auto const cells = matrix.template unchecked<2>();
    auto const columns = static_cast<std::size_t>(cells.shape(1));
    bool const is_contiguous = (matrix.flags() & py::array::c_style) != 0;
    auto const read = [cells, columns, is_contiguous, execution = interruptible(py::dict())](
                          std::size_t first, std::span<double> values) {
        execution.on_progress(0);
        if (is_contiguous) {
            std::copy_n(&cells(first, 0), values.size(), values.begin());
            return;
        }
        for (std::size_t at = 0, row = first; at < values.size(); ++row) {
            for (std::size_t column = 0; column < columns; ++column) {
                values[at++] = cells(row, column);
            }
        }
    };
    // A job frees its table while it does not hold the GIL.
    auto const release = [](py::object* array) {
        py::gil_scoped_acquire const gil;
        delete array;
    };
    return {.content = RowStream{static_cast<std::size_t>(cells.shape(0)), columns, read},
            .owner = std::shared_ptr<py::object>(new py::object(matrix), release)};
}

NamedTable table_of_file(std::string const& path, py::dict const& given) {
    io::ReadOptions reading;
    Selection selection;
    set_options(given, options_of(reading) + options_of(selection));
    auto file = io::open_table(path, reading);
    auto table = file->read(selection, interruptible(given));
    table.owner = std::move(file);
    return table;
}

/// A column without a heading goes by its position from 1.
py::list column_names_of(NamedTable const& table) {
    py::list names;
    for (auto const& column : headings_of(table)) {
        names.append(text_of(column.name.empty() ? std::to_string(names.size() + 1) : column.name));
    }
    return names;
}

/// The labels, the parts' names, the warnings, and the column of a table that holds its own labels.
py::tuple labels_of_file(std::string const& path, NamedTable const& table, bool is_table,
                         py::dict const& given) {
    io::ReadOptions reading;
    Selection selection;
    std::string column;
    set_options(given, options_of(reading) + options_of(selection));
    take(given, "label_column", column);
    auto const read = is_table ? io::read_own_labels(path, reading, column)
                               : io::read_labels(path, io::rows_of(table, selection.id), column);
    py::list names;
    for (auto const& name : read.names) {
        names.append(text_of(name));
    }
    return py::make_tuple(array_of<Part>(read.labels), names, read.warnings, text_of(read.column));
}

}  // namespace

void bind_tables(py::module_& module) {
    py::class_<NamedTable>(module, "Table")
        .def("rows", &NamedTable::rows)
        .def("names", &column_names_of);
    module.def("table_of_columns", &table_of_columns);
    module.def("table_of_matrix", &table_of_matrix<double>);
    module.def("table_of_matrix", &table_of_matrix<float>);
    module.def("table_of_file", &table_of_file);
    module.def("read_labels", &labels_of_file);
    module.def("with_rows", [](NamedTable const& table, Array<std::size_t> const& rows) {
        return with_rows(table, span_of(rows));
    });
    module.def("ids_of", &ids_of);
    module.def("strata_of", [](py::dict const& column) {
        Table table;
        table.push_back(column_from(column, {.keeps_spellings = true}));
        std::vector<Message> warnings;
        return py::make_tuple(array_of<std::int32_t>(strata_of(table, warnings)), warnings);
    });
    module.def("keys_of", [](py::dict const& given) {
        auto const column = column_from(given, {.keeps_spellings = true});
        auto const cells = detail::slice_of(column);
        std::vector<std::uint64_t> keys(cells.rows);
        for (std::size_t row = 0; row < keys.size(); ++row) {
            keys[row] = cells.key(row);
        }
        return array_of<std::uint64_t>(keys);
    });
    module.def("codes_of", [](py::dict const& column, bool frees_blanks) {
        auto const found = categories_of(column_from(column, {.keeps_spellings = true}));
        return array_of<std::int32_t>(frees_blanks ? codes_with_free_blanks(found) : found.codes);
    });
}

}  // namespace epitome::python
