#include "hdf5/records.hpp"

#include <algorithm>
#include <variant>

#include <fmt/format.h>

#include "data_set.hpp"
#include "epitome/core/error.hpp"

namespace epitome::hdf5 {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

/// Of `bytes` bytes, or H5T_VARIABLE.
Handle text_type(std::size_t bytes) {
    Handle type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type, bytes));
    checked(H5Tset_cset(type, H5T_CSET_UTF8));
    if (bytes != H5T_VARIABLE) {
        checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
    }
    return type;
}

Handle field_type(Field const& field) {
    if (field.type == Field::Type::text) {
        return text_type(field.bytes);
    }
    bool const is_integer = field.type == Field::Type::integer;
    return Handle(H5Tcopy(is_integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE));
}

Handle row_type(std::span<Field const> fields) {
    if (fields.empty()) {
        return Handle(H5Tcopy(H5T_NATIVE_INT32));
    }
    std::size_t bytes = 0;
    for (auto const& field : fields) {
        bytes += field.bytes;
    }
    Handle type(H5Tcreate(H5T_COMPOUND, bytes));
    std::size_t offset = 0;
    for (auto const& field : fields) {
        checked(H5Tinsert(type, field.name.c_str(), offset, field_type(field)));
        offset += field.bytes;
    }
    return type;
}

struct GrowingTable {
    Handle type;
    DataSet set;
    std::size_t row_bytes;
    hsize_t chunk_rows;
    std::string buffer = {};

    void flush() {
        if (!buffer.empty()) {
            set.append(buffer.size() / row_bytes, type, buffer.data());
            buffer.clear();
        }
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

std::optional<Attribute> value_of(hid_t attribute) {
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
        return std::nullopt;
    }
    Handle const type(H5Aget_type(attribute));
    if (H5Tget_class(type) == H5T_INTEGER) {
        std::int64_t integer = 0;
        checked(H5Aread(attribute, H5T_NATIVE_INT64, &integer));
        return integer;
    }
    if (H5Tget_class(type) == H5T_FLOAT) {
        double real = 0;
        checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, &real));
        return real;
    }
    if (H5Tis_variable_str(type) <= 0) {
        return std::nullopt;
    }
    char* stored = nullptr;
    checked(H5Aread(attribute, type, static_cast<void*>(&stored)));
    std::string text = stored != nullptr ? stored : "";
    H5free_memory(stored);
    return text;
}

template <class Action>
auto reading(io::Path const& path, Action const& action) {
    try {
        return action();
    } catch (Error const& error) {
        throw InputError({path.string()},
                         fmt::format("it is no results file, or is damaged ({})", error.what()));
    }
}

}  // namespace

struct RecordWriter::State {
    explicit State(io::Path const& destination)
        : path(destination), output(destination), file(create_file(output.temporary_path())) {}

    io::Path path;
    io::OutputFile output;
    Handle file;
    std::vector<GrowingTable> tables;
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
        state_->tables.push_back(
            {std::move(type), DataSet(std::move(data_set)), row_bytes, chunk_rows});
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
            table.set.close();
        }
        state_->file.close();
    });
    state_->output.commit();
}

struct RecordReader::State {
    io::Path path;
    Handle file;

    [[nodiscard]] DataSet open(std::string const& table) const {
        DataSet set(file, table);
        if (set.shape().size() != 1) {
            throw Error("a table has more than one dimension");
        }
        return set;
    }
};

RecordReader::RecordReader(io::Path const& path)
    : state_(reading(path, [&] {
          return std::make_unique<State>(State{path, open_file(path)});
      })) {}

RecordReader::~RecordReader() = default;

std::optional<Attribute> RecordReader::attribute(std::string const& name) const {
    return reading(state_->path, [&]() -> std::optional<Attribute> {
        if (checked(H5Aexists(state_->file, name.c_str())) == 0) {
            return std::nullopt;
        }
        return value_of(Handle(H5Aopen(state_->file, name.c_str(), H5P_DEFAULT)));
    });
}

std::uint64_t RecordReader::row_count(std::string const& table) const {
    return reading(state_->path, [&] { return state_->open(table).rows(); });
}

std::string RecordReader::read(std::string const& table, std::span<Field const> fields,
                               std::uint64_t first, std::uint64_t count) const {
    return reading(state_->path, [&] {
        auto const set = state_->open(table);
        // HDF5 would leave the bytes of a missing field as they were.
        for (auto const& field : fields) {
            if (H5Tget_member_index(set.type(), field.name.c_str()) < 0) {
                throw Error(fmt::format("the column '{}' is missing", field.name));
            }
        }
        auto const type = row_type(fields);
        std::string buffer(count * H5Tget_size(type), '\0');
        set.read(first, count, type, buffer.data());
        return buffer;
    });
}

}  // namespace epitome::hdf5
