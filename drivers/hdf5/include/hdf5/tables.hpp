/// Opens any table by the name that a user gives: delimited text, "a.npy" or "a.h5:/path".
/// It is in this layer because this is the first that knows all the formats.
#pragma once

#include <memory>
#include <string>

#include "io/table_file.hpp"

namespace epitome::hdf5 {

/// The file that holds the table: the name without any ":/path".
[[nodiscard]] io::Path file_of_table(std::string const& name);

/// An HDF5 table is a vector or matrix of numbers, or a vector of records with numbers and strings.
/// A file with a single data set needs no path. Throws InputError.
[[nodiscard]] std::unique_ptr<io::TableFile> open_table(std::string const& name,
                                                        io::ReadOptions const& options = {});

/// Opens and reads. The result owns the open file.
[[nodiscard]] NamedTable read_table(std::string const& name, io::ReadOptions const& options = {},
                                    Selection const& selection = {});

}  // namespace epitome::hdf5
