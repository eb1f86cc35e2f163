/// Files that give each row of a table its part.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "epitome/split/labels.hpp"
#include "io/files.hpp"

namespace epitome::io {

struct NamedLabels {
    Labels labels;
    std::vector<std::string> names;  ///< Each part as the file spells it, in sorted order.
};

/// Reads the labels of all `rows` rows as any tool writes them: a .npy vector, or text with one
/// column or with a column called part, fold, split or the like, unless `column` names another.
/// Parts may be numbers or words. A column `row` may list the rows in any order, from 0 or from 1.
/// Throws InputError unless each row has one label and there are at least two parts.
[[nodiscard]] NamedLabels read_labels(Path const& path, std::size_t rows,
                                      std::string const& column = {});

/// Reads the labels of a split that is to be extended: rows and parts are numbers from 0, and a row
/// that is not listed, or has a missing part or -1, is `unassigned`.
[[nodiscard]] Labels read_earlier_labels(Path const& path, std::size_t rows);

/// Writes "row,part" lines, or a vector if `destination` ends in .npy. The caller commits.
void write_labels(OutputFile& file, Path const& destination, LabelsView labels);

}  // namespace epitome::io
