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

    /// Types the cells. Throws InputError at a row of the wrong length.
    [[nodiscard]] Table read_columns(Execution const& execution = {});

    [[nodiscard]] Location location_of(std::size_t row) const;

    EncodedTable encode(Selection const& selection, Execution const& execution) override;
    void write_parts(LabelsView labels, std::deque<OutputFile>& files) override;
    [[nodiscard]] std::vector<std::string> notes() const override;

private:
    /// Records among the data that are no rows.
    struct Skipped {
        std::size_t empty_rows = 0;
        std::size_t comments = 0;
        std::size_t total_line = 0;
    };

    Skipped for_each_row(std::function<void(Record const&)> const& visit) const;
    [[nodiscard]] bool fits(Record const& record) const;

    std::string name_;
    std::string bytes_;
    std::string_view text_;
    TextLayout layout_;
    CellOptions cell_options_;
    bool skips_totals_;
    Skipped skipped_;
};

}  // namespace epitome::io
