/// What `split` and `score` share: reading the table, and saying how it was read.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "console.hpp"
#include "io/table_file.hpp"

namespace epitome::cli {

struct TableArguments {
    std::string name;
    io::ReadOptions reading;
    Selection selection;
};

struct TableInput {
    std::string name;
    std::unique_ptr<io::TableFile> file;  ///< Reset it to free a text's bytes.
    EncodedTable encoded;
    std::vector<std::string> notes;
    double seconds = 0;

    [[nodiscard]] std::size_t rows() const { return encoded.points.rows(); }
};

/// A summary lists no more columns than this.
inline constexpr std::size_t most_columns_shown = 40;

[[nodiscard]] TableInput read_table(TableArguments const& arguments);

/// The table's size and layout, then a line per column.
void say_how_read(TableInput const& table);

/// The same, as the keys rows, columns, layout and read_as.
[[nodiscard]] Json json_of(TableInput const& table);

}  // namespace epitome::cli
