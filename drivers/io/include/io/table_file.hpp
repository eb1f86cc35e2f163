/// A table in a file, whatever the format. hdf5/tables.hpp also opens HDF5 data sets.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/split/encoding.hpp"
#include "epitome/split/labels.hpp"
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

class TableFile {
public:
    TableFile() = default;
    TableFile(TableFile const&) = delete;
    TableFile& operator=(TableFile const&) = delete;
    virtual ~TableFile() = default;

    /// Reads all the rows. Throws InputError, with the file and the line or row of a faulty cell.
    [[nodiscard]] virtual EncodedTable encode(Selection const& selection,
                                              Execution const& execution) = 0;

    /// Writes each row, as it is stored, to the file of its part. The caller commits the files.
    virtual void write_parts(LabelsView labels, std::deque<OutputFile>& files) = 0;

    /// What was recognised or passed over, as phrases for a summary. Complete after `encode`.
    [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

/// Opens a .npy file, or else delimited text. Throws InputError.
[[nodiscard]] std::unique_ptr<TableFile> open_table(Path const& path,
                                                    ReadOptions const& options = {});

/// Throws InputError if `options` would change which values a binary table has.
void refuse_text_options(std::string const& name, ReadOptions const& options);

/// `encode`, for a source without lines: its errors get `name` as their file.
template <class Source>
[[nodiscard]] EncodedTable encode_named(std::string const& name, Source const& source,
                                        Selection const& selection) {
    try {
        return encode(source, selection);
    } catch (InputError const& error) {
        if (!error.location().file.empty()) {
            throw;
        }
        throw InputError({name}, error.what());
    }
}

/// How many rows of `row_bytes` each to copy at a time.
[[nodiscard]] constexpr std::size_t rows_per_copy(std::size_t row_bytes) {
    return 1 + (std::size_t{1} << 22) / row_bytes;
}

}  // namespace epitome::io
