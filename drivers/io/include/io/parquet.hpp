/// Parquet files, through Arrow. In a build without Arrow, each function but the first throws
/// InputError with the way out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/table_file.hpp"

namespace epitome::io {

struct TableRows;

[[nodiscard]] inline bool is_parquet(Path const& path) {
    return extension_of(path) == ".parquet" || extension_of(path) == ".pq";
}

void require_parquet(Path const& path);

/// Its pieces are the row groups.
[[nodiscard]] std::unique_ptr<TableFile> open_parquet(Path const& path, CellOptions const& options);

/// As `write_labels`.
void write_parquet_labels(OutputFile& file, RowParts const& parts,
                          std::vector<std::string> const& part_names, TableRows const& rows);

}  // namespace epitome::io
