/// What the commands on a table share: reading the table, and saying how it was read.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "console.hpp"
#include "epitome/jobs/table_report.hpp"
#include "io/labels_file.hpp"
#include "io/table_file.hpp"

namespace epitome::cli {

struct TableArguments {
    std::vector<std::string> names;
    io::ReadOptions reading;

    /// The files that hold the table, and then the `others`.
    [[nodiscard]] std::vector<io::Path> files(std::vector<io::Path> const& others = {}) const;
};

struct LabelsArguments {
    io::Path file;
    std::string column;
    bool may_have_lost_rows = false;
    bool may_have_gaps = false;
};

struct TableInput {
    std::shared_ptr<io::TableFile> file;  ///< `table` shares it. Reset it to let a job free it.
    NamedTable table;
    double seconds = 0;
};

/// A summary lists no more columns than this.
inline constexpr std::size_t most_columns_shown = 40;

[[nodiscard]] std::shared_ptr<io::TableFile> open_table(TableArguments const& arguments);

[[nodiscard]] TableInput read_table(std::shared_ptr<io::TableFile> file, Selection const& selection,
                                    int threads = 1);

/// Whether `labels` is the table's own file, so that one of its columns holds the parts.
[[nodiscard]] bool holds_own_labels(TableArguments const& table, io::Path const& labels);

struct LabelledTable {
    NamedTable table;
    io::NamedLabels split;
    double seconds = 0;
};

/// If the table holds its own labels, `selection` is made to ignore their column. `file` is the
/// table, if it is open already.
[[nodiscard]] LabelledTable read_labelled_table(TableArguments const& table,
                                                LabelsArguments const& labels, Selection& selection,
                                                std::shared_ptr<io::TableFile> file = {});

/// The table's size and layout, then a line per column.
void say_how_read(TableReport const& table);

/// The same, as the keys rows, columns, layout and read_as.
[[nodiscard]] Json json_of(TableReport const& table);

}  // namespace epitome::cli
