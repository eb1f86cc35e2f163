/// NumPy's .npy format, versions 1 to 3: vectors and matrices of booleans, integers and floats,
/// in either byte order, stored by rows or by columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"

namespace epitome::io {

/// Reads a few rows at a time, so that the file is never in memory as a whole.
class NpyReader {
public:
    /// Throws InputError unless the file is whole and holds one or two dimensions of numbers.
    explicit NpyReader(Path const& path);

    /// A vector counts as one column.
    [[nodiscard]] std::size_t rows() const { return shape_.front(); }
    [[nodiscard]] std::size_t columns() const { return shape_.size() == 2 ? shape_.back() : 1; }
    [[nodiscard]] std::vector<std::size_t> const& shape() const { return shape_; }

    /// NumPy's name for the items' type, such as "<f4".
    [[nodiscard]] std::string const& dtype() const { return dtype_; }
    [[nodiscard]] bool holds_integers() const { return dtype_[1] != 'f'; }

    /// Fills `values`, whose size is a multiple of `columns()`, with the rows from `first` on.
    void read_rows(std::size_t first, std::span<double> values);

    /// The items of `count` rows as stored, row after row. Valid until the next read.
    [[nodiscard]] std::string_view row_bytes(std::size_t first, std::size_t count);

private:
    void read_at(std::size_t offset, std::span<char> bytes);
    std::string read_header();
    void parse_header(std::string_view header);
    [[noreturn]] void refuse(std::string const& message) const;

    Path path_;
    std::ifstream file_;
    std::size_t file_size_ = 0;
    std::size_t data_offset_ = 0;
    std::string dtype_;
    std::size_t item_size_ = 0;
    bool by_columns_ = false;
    std::vector<std::size_t> shape_;
    void (*convert_)(char const*, std::span<double>) = nullptr;
    std::string buffer_;
};

/// The bytes that come before an array's items, which follow row after row.
[[nodiscard]] std::string npy_header(std::string_view dtype, std::span<std::size_t const> shape);

/// Writes a vector of 32-bit integers. The caller commits.
void write_npy(OutputFile& file, std::size_t count,
               std::function<std::int32_t(std::size_t)> const& value_at);

}  // namespace epitome::io
