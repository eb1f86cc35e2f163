#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "epitome/core/error.hpp"
#include "record_types.hpp"

namespace epitome::hdf5 {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

struct Table {
    Handle type;
    Handle data_set;
    std::size_t row_bytes;
    hsize_t chunk_rows;
    hsize_t rows_written = 0;
    std::string buffer = {};

    void flush() {
        hsize_t const count = buffer.size() / row_bytes;
        if (count == 0) {
            return;
        }
        hsize_t const total = rows_written + count;
        checked(H5Dset_extent(data_set, &total));
        RowSelection const rows(data_set, rows_written, count);
        checked(H5Dwrite(data_set, type, rows.in_memory, rows.in_file, H5P_DEFAULT, buffer.data()));
        rows_written = total;
        buffer.clear();
    }
};

void write_attribute(hid_t file, std::string const& name, hid_t type, void const* value) {
    Handle const scalar(H5Screate(H5S_SCALAR));
    Handle const attribute(H5Acreate2(file, name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Awrite(attribute, type, value));
}

template <class Action>
auto writing(io::Path const& path, Action const& action) {
    try {
        return action();
    } catch (Error const& error) {
        throw EnvironmentError(fmt::format("cannot write {}: {}", path.string(), error.what()));
    }
}

}  // namespace

struct RecordWriter::State {
    explicit State(io::Path const& destination)
        : path(destination), output(destination), file(create_file(output.temporary_path())) {}

    io::Path path;
    io::OutputFile output;
    Handle file;
    std::vector<Table> tables;
};

RecordWriter::RecordWriter(io::Path const& path)
    : state_(writing(path, [&] { return std::make_unique<State>(path); })) {}

RecordWriter::~RecordWriter() = default;

void RecordWriter::set_attribute(std::string const& name, Attribute const& value) {
    writing(state_->path, [&] {
        if (auto const* const integer = std::get_if<std::int64_t>(&value)) {
            write_attribute(state_->file, name, H5T_NATIVE_INT64, integer);
        } else if (auto const* const real = std::get_if<double>(&value)) {
            write_attribute(state_->file, name, H5T_NATIVE_DOUBLE, real);
        } else {
            char const* const text = std::get<std::string>(value).c_str();
            write_attribute(state_->file, name, text_type(H5T_VARIABLE), &text);
        }
    });
}

RecordWriter::TableId RecordWriter::add_table(std::string const& name,
                                              std::span<Field const> fields,
                                              std::uint64_t expected_rows) {
    writing(state_->path, [&] {
        auto type = row_type(fields);
        auto const row_bytes = H5Tget_size(type);
        hsize_t const chunk_rows =
            std::max<hsize_t>(1, std::min<hsize_t>(expected_rows, chunk_bytes / row_bytes));
        hsize_t const no_rows = 0;
        hsize_t const unlimited = H5S_UNLIMITED;
        Handle const space(H5Screate_simple(1, &no_rows, &unlimited));
        Handle const layout(H5Pcreate(H5P_DATASET_CREATE));
        checked(H5Pset_chunk(layout, 1, &chunk_rows));
        checked(H5Pset_fletcher32(layout));
        Handle data_set(
            H5Dcreate2(state_->file, name.c_str(), type, space, H5P_DEFAULT, layout, H5P_DEFAULT));
        state_->tables.push_back({std::move(type), std::move(data_set), row_bytes, chunk_rows});
    });
    return state_->tables.size() - 1;
}

void RecordWriter::append(TableId table, std::string_view rows) {
    auto& target = state_->tables[table];
    target.buffer += rows;
    if (target.buffer.size() >= target.chunk_rows * target.row_bytes) {
        writing(state_->path, [&] { target.flush(); });
    }
}

void RecordWriter::commit() {
    writing(state_->path, [&] {
        for (auto& table : state_->tables) {
            table.flush();
            table.data_set.close();
        }
        state_->file.close();
    });
    state_->output.commit();
}

}  // namespace epitome::hdf5
