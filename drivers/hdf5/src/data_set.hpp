/// A data set of one or two dimensions, read and written by rows. Failures throw hdf5::Error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "handle.hpp"

namespace epitome::hdf5 {

class DataSet {
public:
    /// Opens an existing one.
    DataSet(hid_t file, std::string const& path);

    /// Creates one like `model` but with `rows` rows, and any groups that its path lacks.
    DataSet(hid_t file, std::string const& path, DataSet const& model, std::size_t rows);

    /// Takes over one that has just been made.
    explicit DataSet(Handle set);

    [[nodiscard]] std::vector<hsize_t> const& shape() const { return shape_; }
    [[nodiscard]] std::size_t rows() const { return shape_.front(); }
    [[nodiscard]] std::size_t columns() const { return shape_.size() == 2 ? shape_.back() : 1; }

    /// The items' type as stored.
    [[nodiscard]] Handle type() const { return Handle(H5Dget_type(set_)); }

    /// The name of a filter that the items went through and this HDF5 lacks; empty if there is
    /// none.
    [[nodiscard]] std::string missing_filter() const;

    void read(std::size_t first, std::size_t count, hid_t memory_type, void* items) const;
    void write(std::size_t first, std::size_t count, hid_t memory_type, void const* items) const;

    /// For a vector of unlimited length.
    void append(std::size_t count, hid_t memory_type, void const* items);

    void close() { set_.close(); }

private:
    struct Spaces {
        Handle memory;
        Handle file;
    };

    [[nodiscard]] Spaces select_rows(std::size_t first, std::size_t count) const;

    Handle set_;
    std::vector<hsize_t> shape_;
};

/// Rows in memory. Frees the strings that HDF5 allocates for items of variable length.
class RowBuffer {
public:
    /// `memory_type` must outlive the buffer.
    RowBuffer(DataSet const& set, std::size_t first, std::size_t count, hid_t memory_type);
    RowBuffer(RowBuffer const&) = delete;
    RowBuffer& operator=(RowBuffer const&) = delete;
    ~RowBuffer();

    [[nodiscard]] std::string_view row(std::size_t i) const {
        return std::string_view(bytes_).substr(i * row_size_, row_size_);
    }

private:
    hid_t type_;
    Handle space_;
    std::size_t row_size_;
    std::string bytes_;
};

/// The paths of a file's data sets.
[[nodiscard]] std::vector<std::string> data_sets_in(hid_t file);

}  // namespace epitome::hdf5
