/// A table in a file, whatever the format. hdf5/tables.hpp also opens HDF5 data sets.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/jobs/options.hpp"
#include "epitome/split/labels.hpp"
#include "epitome/table/encoding.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// How delimited text is laid out and spelt. What is not set is recognised from the text.
struct ReadOptions {
    std::optional<bool> header = {};
    /// Lines above and below the table. Where a count is set, no row is skipped by guess.
    std::optional<std::size_t> skip_lines = {};
    std::optional<std::size_t> skip_footer = {};
    char separator = 0;
    CellOptions cells = {};
};

[[nodiscard]] Options options_of(ReadOptions& reading);

class TableFile {
public:
    TableFile() = default;
    TableFile(TableFile const&) = delete;
    TableFile& operator=(TableFile const&) = delete;
    virtual ~TableFile() = default;

    /// The result refers to this file. `selection` tells which columns must keep their spellings.
    /// Throws InputError, with the file and the line.
    [[nodiscard]] virtual NamedTable read(Selection const& selection,
                                          Execution const& execution) = 0;

    /// Writes each row, as it is stored, to the file of its part. The caller commits the files.
    virtual void write_parts(LabelsView labels, std::deque<OutputFile>& files) = 0;

    using CellOfRow = std::function<std::string(std::size_t row)>;

    /// Throws InputError unless `write_with_column` can add this column. Only text can take one.
    virtual void check_new_column(std::string const& heading) const;

    /// Writes the file as it came, with one more column. The caller commits.
    virtual void write_with_column(OutputFile& file, std::string const& heading,
                                   CellOfRow const& cell_of);
};

/// Opens a .npy file, or else delimited text. Throws InputError.
[[nodiscard]] std::unique_ptr<TableFile> open_table(Path const& path,
                                                    ReadOptions const& options = {});

/// Throws InputError if `options` would change which values a binary table has.
void refuse_text_options(std::string const& name, ReadOptions const& options);

/// How many rows of `row_bytes` each to copy at a time.
[[nodiscard]] constexpr std::size_t rows_per_copy(std::size_t row_bytes) {
    return 1 + (std::size_t{1} << 22) / row_bytes;
}

}  // namespace epitome::io
