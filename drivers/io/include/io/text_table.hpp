/// A table in CSV, TSV or the like.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "io/delimited.hpp"
#include "io/file_bytes.hpp"
#include "io/table_file.hpp"
#include "io/text_layout.hpp"

namespace epitome::io {

/// Keeps the file's bytes, so that a pipe can be read and its rows still be copied.
class TextTable final : public TableFile {
public:
    TextTable(Path const& path, ReadOptions const& options);

    [[nodiscard]] std::vector<std::string> const& names() const { return layout_.names; }
    [[nodiscard]] char separator() const { return layout_.separator; }
    [[nodiscard]] char decimal() const { return layout_.decimal; }

    NamedTable read(Selection const& selection, Execution const& execution) override;
    /// A piece that is read throws NeedsWholeTable if it turns out to end inside a quoted cell.
    TablePieces pieces(PieceShare share) override;
    [[nodiscard]] std::vector<Remark> remarks() const override;

    void write_parts(RowParts const& parts, std::deque<OutputFile>& files) override;
    std::optional<StoredRows> stored_rows() override;

    /// Shows each row as it is stored, but always with a line end.
    void for_each_stored_row(RowVisitor const& visit) const { copy_rows(layout_.body.text, visit); }

    void check_new_column(std::string const& heading) override;
    void write_with_column(OutputFile& file, std::string const& heading,
                           CellOfRow const& cell_of) override;
    void write_sample(SampleWriter& writer) override;

private:
    struct Tally {
        std::size_t count = 0;
        std::size_t first_line = 0;

        void add(std::size_t line) { first_line = count++ == 0 ? line : first_line; }
    };

    /// Records among the data that are no ordinary rows.
    struct Oddities {
        Tally empty_rows;
        Tally comments;
        Tally padded_rows;
        Tally joined_rows;  ///< Lines that each look like a row, but are joined by quotes.
        /// Up to here each line is one row and ends in LF, so it can be copied without being cut.
        char const* plain_end = nullptr;
    };

    Oddities for_each_row(Passage rows, std::function<void(Record const&)> const& visit) const;
    void copy_rows(std::string_view rows, RowVisitor const& visit) const;

    /// `rows` is a stretch of the body. Its columns are as from `ColumnBuilder::finish_as_spelt`.
    [[nodiscard]] Table read_rows(Passage rows, std::span<CellOptions const> options,
                                  Execution const& execution);
    [[nodiscard]] Table read_piece(std::size_t place, std::span<CellOptions const> options);
    [[nodiscard]] std::string_view text_of_piece(std::size_t place) const;
    [[nodiscard]] std::size_t row_start_from(std::size_t offset) const;
    [[nodiscard]] bool starts_rows(std::string_view text) const;
    /// The line on which a byte of the body stands. It is slow.
    [[nodiscard]] std::size_t line_at(char const* position) const;
    [[nodiscard]] Location location_in(std::string_view rows, std::size_t row) const;
    [[nodiscard]] bool joins_rows(Record const& record) const;
    [[nodiscard]] bool fits(Record const& record) const;

    std::string name_;
    FileBytes bytes_;
    std::string_view text_;
    TextLayout layout_;
    CellOptions cell_options_;
    /// By where the stretch starts that was read. Lines count from there.
    std::map<char const*, Oddities> oddities_;
    std::mutex oddities_in_use_;
    std::vector<std::uint64_t> places_;  ///< Of the last call of `pieces`.
};

}  // namespace epitome::io
