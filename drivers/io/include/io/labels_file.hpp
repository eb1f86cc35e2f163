/// Files that give each row of a table its part.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "epitome/split/labels.hpp"
#include "io/table_file.hpp"

namespace epitome::io {

struct NamedLabels {
    Labels labels;
    std::vector<std::string> names;  ///< Each part as the file spells it, in sorted order.
    std::string column = {};         ///< The name or position of the column that holds the parts.
    std::vector<Message> warnings = {};
};

/// Reads the labels of all `rows` rows as any tool writes them: a .npy vector, or text with one
/// column or with a column called part, fold, split or the like, unless `column` names another.
/// Parts may be numbers or words. A column `row` may list the rows in any order, from 0 or from 1.
/// Throws InputError unless each row has one label and there are at least two parts.
[[nodiscard]] NamedLabels read_labels(Path const& path, std::size_t rows,
                                      std::string const& column = {});

/// Reads the labels that a table in text holds in one of its own columns.
[[nodiscard]] NamedLabels read_own_labels(Path const& table, ReadOptions const& options,
                                          std::string const& column = {});

/// Reads the labels of a split that is to be extended: rows and parts are numbers from 0, and a row
/// that is not listed, or has a missing part or -1, is `unassigned`.
[[nodiscard]] Labels read_earlier_labels(Path const& path, std::size_t rows);

/// Throws InputError if the name promises a format that `write_labels` does not write.
void check_labels_format(Path const& destination);

/// Writes "row,part" lines, with tabs if `destination` ends in .tsv, or a vector if it ends in
/// .npy. The caller commits.
void write_labels(OutputFile& file, Path const& destination, LabelsView labels);

}  // namespace epitome::io
