/// A table in a file, whatever the format. hdf5/tables.hpp also opens HDF5 data sets.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "epitome/core/execution.hpp"
#include "epitome/split/labels.hpp"
#include "epitome/table/encoding.hpp"
#include "epitome/table/table_pieces.hpp"
#include "io/files.hpp"
#include "io/read_options.hpp"
#include "io/remarks.hpp"

namespace epitome::io {

/// Which pieces of a table one process reads: the index-th of so many runs of them.
struct PieceShare {
    std::size_t index = 0;
    std::size_t count = 1;
    bool is_cut = true;  ///< Otherwise pieces are as long as the format allows.

    /// Of a table that has so many pieces.
    [[nodiscard]] std::vector<std::uint64_t> places(std::size_t pieces) const;
};

/// A split as writers take it, which need not be in memory.
struct RowParts {
    std::span<std::size_t const> sizes;
    /// Fast for rows in order. A row that is `unassigned` gets an empty label, and is in no part.
    std::function<Part(std::size_t row)> part_of;
    std::size_t unassigned_rows = 0;

    [[nodiscard]] std::size_t rows() const {
        return std::reduce(sizes.begin(), sizes.end(), unassigned_rows);
    }
};

using RowVisitor = std::function<void(std::string_view bytes)>;

/// The rows of a format whose parts are a head and then their rows' bytes, one after another.
struct StoredRows {
    std::function<std::string(std::size_t rows)> head = {};
    /// Shows the rows of a piece from the last call of `TableFile::pieces`, given their range.
    std::function<void(std::size_t piece, std::size_t first, std::size_t count, RowVisitor const&)>
        for_each = {};
};

class SampleWriter;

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

    /// The result refers to this file, and is valid until the next call of this or of `read`.
    [[nodiscard]] virtual TablePieces pieces(PieceShare share) = 0;
    /// Of the layout, and of the pieces that were read.
    [[nodiscard]] virtual std::vector<Remark> remarks() const { return {}; }

    /// Throws InputError if `write_parts` cannot work.
    virtual void check_parts() {}
    /// Writes each row, as it is stored, to the file of its part. The caller commits the files.
    virtual void write_parts(RowParts const& parts, std::deque<OutputFile>& files) = 0;

    /// Nothing if the format's parts must be written by one process.
    [[nodiscard]] virtual std::optional<StoredRows> stored_rows() { return std::nullopt; }

    using CellOfRow = std::function<std::string(std::size_t row)>;

    /// Throws InputError unless `write_with_column` can add this column. An array takes none.
    virtual void check_new_column(std::string const& heading);

    /// Writes the file as it came, with one more column. The caller commits.
    virtual void write_with_column(OutputFile& file, std::string const& heading,
                                   CellOfRow const& cell_of);

    /// Shows all its rows to the writer, which takes the sample's. It may call `pieces`.
    virtual void write_sample(SampleWriter& writer);

protected:
    /// `read` by way of `pieces`.
    [[nodiscard]] NamedTable read_all_pieces(Selection const& selection,
                                             Execution const& execution);
};

/// Opens a .npy or Parquet file, or else delimited text. Throws InputError.
[[nodiscard]] std::unique_ptr<TableFile> open_table(Path const& path,
                                                    ReadOptions const& options = {});

using TableOpener = std::function<std::unique_ptr<TableFile>(std::string const& name)>;

/// The tables with these names, one below the other. Each is opened when it is needed, and must
/// have the columns of the first.
[[nodiscard]] std::unique_ptr<TableFile> join_tables(std::vector<std::string> names,
                                                     TableOpener open);

/// Pieces of about half a million cells, of a table whose rows can be read from anywhere.
using RowReader =
    std::function<Table(std::size_t first, std::size_t rows, std::span<CellOptions const> options)>;
[[nodiscard]] TablePieces pieces_of_rows(std::string const& name, Table headings, std::size_t rows,
                                         RowReader read, PieceShare share);
/// The integers of some rows of one column, in digits.
using IntegerSpeller = std::function<std::vector<std::string>(std::size_t first, std::size_t rows,
                                                              std::size_t column)>;

/// With a speller, a column that names groups or rows comes as text where a double would round it.
[[nodiscard]] TablePieces pieces_of_matrix(NamedTable const& matrix, PieceShare share,
                                           IntegerSpeller const& spell = {});

/// Whether a column of integers, which were read as these numbers, must be read as text instead.
[[nodiscard]] bool needs_digits(std::span<double const> numbers, CellOptions const& options);

/// Whether that is so for any column of a matrix.
[[nodiscard]] bool needs_digits(TablePieces const& matrix, Selection const& selection);

/// A column of a piece, from cells in text.
[[nodiscard]] Column column_as_spelt(std::vector<std::string> const& cells,
                                     CellOptions const& options);

/// Writes the rows that it is shown, from row 0 on, to their parts. Refers to both arguments.
[[nodiscard]] RowVisitor dealer(std::function<Part(std::size_t)> const& part_of,
                                std::deque<OutputFile>& files);

/// Throws InputError if the table has a column with this heading already.
void refuse_second_column(std::string const& table, std::span<std::string const> headings,
                          std::string const& heading);

/// Throws InputError if `options` would change which values a binary table has.
void refuse_text_options(std::string const& name, ReadOptions const& options);

/// How many rows of `row_bytes` each to copy at a time.
[[nodiscard]] constexpr std::size_t rows_per_copy(std::size_t row_bytes) {
    return 1 + (std::size_t{1} << 22) / row_bytes;
}

}  // namespace epitome::io
