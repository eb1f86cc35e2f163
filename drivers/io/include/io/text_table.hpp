/// A table in CSV, TSV or the like.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "io/delimited.hpp"
#include "io/table_file.hpp"
#include "io/text_layout.hpp"

namespace epitome::io {

/// Keeps the file's bytes, so that a pipe can be read and its rows still be copied.
class TextTable final : public TableFile {
public:
    TextTable(Path const& path, ReadOptions const& options);

    [[nodiscard]] std::vector<std::string> const& names() const { return layout_.names; }

    /// Types the cells. Throws InputError at a row of the wrong length. `selection` tells which
    /// columns must keep their spellings.
    [[nodiscard]] Table read_columns(Execution const& execution = {},
                                     Selection const& selection = {});

    [[nodiscard]] Location location_of(std::size_t row) const;

    NamedTable read(Selection const& selection, Execution const& execution) override;
    void write_parts(LabelsView labels, std::deque<OutputFile>& files) override;
    void check_new_column(std::string const& heading) const override;
    void write_with_column(OutputFile& file, std::string const& heading,
                           CellOfRow const& cell_of) override;

private:
    struct Tally {
        std::size_t count = 0;
        std::size_t first_line = 0;

        void add(Record const& record) { first_line = count++ == 0 ? record.line : first_line; }
    };

    /// Records among the data that are no ordinary rows.
    struct Oddities {
        Tally empty_rows;
        Tally comments;
        Tally padded_rows;
        Tally joined_rows;  ///< Lines that each look like a row, but are joined by quotes.
    };

    Oddities for_each_row(std::function<void(Record const&)> const& visit) const;
    [[nodiscard]] std::vector<std::string> notes() const;
    [[nodiscard]] std::vector<Message> warnings() const;
    [[nodiscard]] bool joins_rows(Record const& record) const;
    [[nodiscard]] bool fits(Record const& record) const;

    std::string name_;
    std::string bytes_;
    std::string_view text_;
    TextLayout layout_;
    CellOptions cell_options_;
    Oddities oddities_;
};

}  // namespace epitome::io
