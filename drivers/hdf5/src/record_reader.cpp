#include <fmt/format.h>

#include "epitome/core/error.hpp"
#include "record_types.hpp"

namespace epitome::hdf5 {
namespace {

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

hsize_t rows_of(hid_t table) {
    Handle const space(H5Dget_space(table));
    if (H5Sget_simple_extent_ndims(space) != 1) {
        throw Error("a table has more than one dimension");
    }
    return static_cast<hsize_t>(checked(H5Sget_simple_extent_npoints(space)));
}

/// HDF5 would leave the bytes of a missing field as they were.
void require_fields(hid_t table, std::span<Field const> fields) {
    Handle const type(H5Dget_type(table));
    for (auto const& field : fields) {
        if (H5Tget_member_index(type, field.name.c_str()) < 0) {
            throw Error(fmt::format("the column '{}' is missing", field.name));
        }
    }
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

struct RecordReader::State {
    io::Path path;
    Handle file;

    [[nodiscard]] Handle open(std::string const& table) const {
        return Handle(H5Dopen2(file, table.c_str(), H5P_DEFAULT));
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
    return reading(state_->path, [&] { return rows_of(state_->open(table)); });
}

std::string RecordReader::read(std::string const& table, std::span<Field const> fields,
                               std::uint64_t first, std::uint64_t count) const {
    return reading(state_->path, [&] {
        auto const data_set = state_->open(table);
        require_fields(data_set, fields);
        auto const type = row_type(fields);
        std::string buffer(count * H5Tget_size(type), '\0');
        RowSelection const rows(data_set, first, count);
        checked(H5Dread(data_set, type, rows.in_memory, rows.in_file, H5P_DEFAULT, buffer.data()));
        return buffer;
    });
}

}  // namespace epitome::hdf5
