/// Files that give each row of a table its part.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "epitome/jobs/design_record.hpp"
#include "epitome/split/labels.hpp"
#include "io/table_file.hpp"

namespace epitome::io {

/// The rows that a file of labels must fit.
struct TableRows {
    std::size_t count = 0;
    std::string id_heading = {};        ///< Empty if the rows go by their positions.
    std::vector<std::string> ids = {};  ///< Otherwise one for each row.
    /// Whether a label whose ID no row has is passed over, with a warning, instead of refused.
    bool may_have_lost_rows = false;
    bool may_have_gaps = false;  ///< Whether a part that is missing or -1 is `unassigned`.
};

/// How a file of labels heads the table's column `id`. Empty if that is.
[[nodiscard]] std::string heading_of_ids(Table const& headings, std::string const& id);

/// The table's rows, by the IDs in the column `id` unless that is empty. Throws InputError.
[[nodiscard]] TableRows rows_of(NamedTable const& table, std::string const& id);
/// The same from one piece at a time, and without a check of the IDs.
[[nodiscard]] TableRows rows_of(TableFile& table, std::string const& id);

/// The same for one piece.
[[nodiscard]] TableRows rows_of(TablePieces const& pieces, std::size_t piece,
                                std::string const& id);

struct NamedLabels {
    Labels labels;
    std::vector<std::string> names;  ///< Each part as the file spells it.
    std::string column = {};         ///< The name or position of the column that holds the parts.
    std::vector<Message> warnings = {};
    /// If IDs show that the table was sorted since the split: its rows in the order of that time.
    std::vector<std::size_t> earlier_order = {};
    std::size_t lost_rows = 0;  ///< The labels that were passed over.
};

/// Reads the labels of all the rows as any tool writes them: a .npy vector, or text with one
/// column or with a column called part, fold, split or the like, unless `column` names another.
/// Parts may be numbers or words, and are numbered in sorted order. Entries go to rows by their
/// IDs, or else by a column `row` that counts from 0 or from 1, or else in order.
/// Throws InputError unless each row has one label and there are at least two parts.
[[nodiscard]] NamedLabels read_labels(Path const& path, TableRows const& rows,
                                      std::string const& column = {});

/// Reads the labels that a table in text holds in one of its own columns.
[[nodiscard]] NamedLabels read_own_labels(Path const& table, ReadOptions const& options,
                                          std::string const& column = {},
                                          bool may_have_gaps = false);

/// Reads the labels of a split that is to be extended. A row that is not listed, or has a missing
/// part or -1, is `unassigned`. Parts are numbers from 0, and the result has no names; or they are
/// words, which are numbered as in `part_names` or, if that is empty, in sorted order.
[[nodiscard]] NamedLabels read_earlier_labels(Path const& path, TableRows const& rows,
                                              std::vector<std::string> const& part_names = {},
                                              std::string const& column = {},
                                              ReadOptions const& options = {});

/// Whether the file holds the labels that the record was written for, in any order.
[[nodiscard]] bool has_labels_of(Path const& path, std::string const& column,
                                 DesignRecord const& record);

/// Throws InputError if the name promises a format that `write_labels` does not write.
void check_labels_format(Path const& destination);

/// Writes "row,part" lines, with tabs if `destination` ends in .tsv, or those columns as Parquet,
/// or a vector of the parts' numbers if it ends in .npy. A part's name stands for its number, and a
/// row's ID follows, where there are such. The caller commits.
void write_labels(OutputFile& file, Path const& destination, RowParts const& parts,
                  std::vector<std::string> const& part_names, TableRows const& rows);

}  // namespace epitome::io
