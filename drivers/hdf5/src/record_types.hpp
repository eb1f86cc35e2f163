/// The HDF5 types of fields and rows.
#pragma once

#include <span>

#include "handle.hpp"
#include "hdf5/records.hpp"

namespace epitome::hdf5 {

/// Of `bytes` bytes, or H5T_VARIABLE.
inline Handle text_type(std::size_t bytes) {
    Handle type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type, bytes));
    checked(H5Tset_cset(type, H5T_CSET_UTF8));
    if (bytes != H5T_VARIABLE) {
        checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
    }
    return type;
}

inline Handle field_type(Field const& field) {
    if (field.type == Field::Type::text) {
        return text_type(field.bytes);
    }
    bool const is_integer = field.type == Field::Type::integer;
    return Handle(H5Tcopy(is_integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE));
}

inline Handle row_type(std::span<Field const> fields) {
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

/// A run of a table's rows, as HDF5 wants it described in the file and in memory.
struct RowSelection {
    RowSelection(hid_t table, hsize_t first, hsize_t count)
        : in_file(H5Dget_space(table)), in_memory(H5Screate_simple(1, &count, nullptr)) {
        checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
    }

    Handle in_file;
    Handle in_memory;
};

}  // namespace epitome::hdf5
