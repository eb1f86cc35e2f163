#pragma once

#include <memory>
#include <string>

#include "io/table_file.hpp"

namespace epitome::hdf5 {

/// An empty `path` stands for the file's only data set.
[[nodiscard]] std::unique_ptr<io::TableFile> open_data_set_table(io::Path const& file,
                                                                 std::string const& path,
                                                                 CellOptions const& options);

}  // namespace epitome::hdf5
